# shellcheck shell=bash
# pcmtop's libraries for another architecture, from the archive that debian.sh has opened.

# unpack_sysroot FOLDER [PACKAGE...]: extracts them there, with any further packages and all that they need.
unpack_sysroot() {
    local folder=$1 names packages link target
    shift
    names=$(with_dependencies libncurses-dev libsensors-dev libevent-dev libzstd-dev libjson-c-dev libpfm4-dev \
        libcmocka-dev "$@")
    mapfile -t packages <<<"$names"
    unpack "$folder" "${packages[@]}"
    find "$folder" -type l -lname '/*' -printf '%p %l\n' | while read -r link target; do
        ln -sfnr "$folder$target" "$link" # or it would lead to the host's file
    done
}
