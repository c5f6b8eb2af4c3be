# shellcheck shell=bash
# Debian packages for an emulated guest, fetched as an ordinary user. Only install_tools changes the host.

PATH=$PATH:/usr/sbin:/sbin

# install_tools PACKAGE...: installs those that the host lacks.
install_tools() {
    local package missing=() root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || root=(sudo)
    echo "installing ${missing[*]}" >&2
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -y -qq \
        --no-install-recommends --no-remove "${missing[@]}"
}

# open_archive FOLDER ARCHITECTURE: gives the functions below the host's sources, with a state of their own
# in which nothing is installed. The host's update hooks are cleared, since they act on the host's state.
open_archive() {
    archive=$1
    mkdir -p "$archive"/{lists,archives}/partial
    : >"$archive/status"
    cat >"$archive/apt.conf" <<END
#clear APT::Architectures;
#clear APT::Update;
APT::Architecture "$2";
APT::Architectures { "$2"; };
APT::Sandbox::User "$(id -un)";
Dir::State "$archive";
Dir::State::status "$archive/status";
Dir::Cache "$archive";
END
    apt-get -c "$archive/apt.conf" -qq update
}

# kernel_release ARCHITECTURE: the newest Linux 6.12, as `uname -r` gives it.
kernel_release() {
    apt-cache -c "$archive/apt.conf" depends "linux-image-6.12-$1" | sed -n 's/^ *Depends: linux-image-//p' | grep .
}

# with_dependencies PACKAGE...: names those packages and all that they need.
with_dependencies() {
    apt-get -c "$archive/apt.conf" --simulate --no-install-recommends install "$@" | awk '$1 == "Inst" { print $2 }'
}

# unpack FOLDER PACKAGE...: extracts the packages there, and runs none of their scripts.
unpack() {
    local folder=$1 file
    shift
    (cd "$archive/archives" && apt-get -c "$archive/apt.conf" -qq download "$@")
    mkdir -p "$folder"
    for file in "$archive"/archives/*.deb; do
        dpkg-deb --extract "$file" "$folder"
        rm "$file"
    done
}
