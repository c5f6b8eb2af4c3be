# bash completion for pcmtop

_pcmtop_keys() {
    local done=${cur%"${cur##*,}"}
    mapfile -t COMPREPLY < <(compgen -P "$done" -W '@keys@' -- "${cur##*,}")
    compopt -o nospace
}

_pcmtop_cgroups() {
    local root=/sys/fs/cgroup
    [[ $cur == "$root"* ]] && root=
    [[ $cur == /* || ! $root ]] || root+=/
    mapfile -t COMPREPLY < <(compgen -d -S / -- "$root$cur")
    COMPREPLY=("${COMPREPLY[@]#"$root"}")
    compopt -o nospace
}

_pcmtop() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword at option
    _init_completion -n = || return

    for ((at = 1; at < COMP_CWORD; at++)); do
        if [[ ${COMP_WORDS[at]} == -- ]]; then
            _command_offset $((at + 1))
            return
        fi
    done

    option=$prev
    if [[ $cur == -*=* ]]; then
        option=${cur%%=*}= cur=${cur#*=}
    fi
    case ${option/#--/-} in
    -csv= | -json= | -record | -record= | -replay | -replay=) _filedir ;;
    -sysroot | -sysroot=) _filedir -d ;;
    -show | -show= | -list=) _pcmtop_keys ;;
    -by | -by=) mapfile -t COMPREPLY < <(compgen -W 'node l3 core type' -- "$cur") ;;
    -cgroup | -cgroup=) _pcmtop_cgroups ;;
    -pid | -pid=) _pids ;;
    -*= | -e | -i | -yc | -cpus | -listen) ;;
    *)
        local second_dash=
        [[ $cur == --?* ]] && second_dash=-
        mapfile -t COMPREPLY < <(compgen -P "$second_dash" -W '-all -attach -b -by= -cgroup= -cpus= -csv -demo
            -doctor -e -help -i= -json -list -listen= -memory -nc -ns -nsys -pid -record= -replay= -selftest
            -show= -silent -sysroot= -tasks -version -yc' -- "${cur#"$second_dash"}")
        [[ ${COMPREPLY[*]} == *= && ${#COMPREPLY[@]} == 1 || ${COMPREPLY[*]} =~ ^--?(csv|json)$ ]] &&
            compopt -o nospace
        ;;
    esac
    return 0
}

complete -F _pcmtop pcmtop pcmtop-memory
