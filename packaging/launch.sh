# shellcheck shell=bash
# Sourced by the launcher of a checkout and by that of a package. jvm.options lies beside it.

# launch JAVA JARS KERNELS ARGUMENT...: replaces this shell with cuzk4j. KERNELS is a directory of cubins, or empty.
launch() {
  local java=$1 jars=$2 kernels=$3 name=${0##*/} options
  shift 3
  case $name in
    cuzk | cuzk-daemon) set -- serve "$@" ;;
    *) name=cuzk4j ;;
  esac
  read -ra options <<<"${CUZK4J_JAVA_OPTS:-}"
  # A bridge uses its large buffers again and again, so a young generation that may grow would only fill with garbage.
  case ${1:-} in lotus-worker | processor) options=(-Xms64m -Xmn32m ${options[@]+"${options[@]}"}) ;; esac
  # glibc otherwise keeps up to eight arenas a core, and freed memory lingers in each.
  export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-4}
  # Java reads arguments and file names in the locale's encoding, which is ASCII under systemd and in most containers.
  export LC_ALL=C.UTF-8
  exec -a "$name" "$java" "@${BASH_SOURCE[0]%/*}/jvm.options" "-Dcuzk4j.name=$name" \
    ${kernels:+"-Dcuzk4j.kernels=$kernels"} ${TMPDIR:+"-Djava.io.tmpdir=$TMPDIR"} \
    -cp "$jars/*" ${options[@]+"${options[@]}"} cuzk4j.cli.Main "$@"
}
