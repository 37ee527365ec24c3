# shellcheck shell=bash
# Sourced by the scripts of a checkout: finds the tools, and builds the jars when their sources have changed.

root=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
jars=$root/cli/target/lib

fail() {
  printf 'cuzk4j: %s\n' "$1" >&2
  shift
  (($# == 0)) || printf '  %s\n' "$@" >&2
  exit 1
}

is_usable_jdk() {
  [[ -x $1/bin/javac && -r $1/release && $(<"$1/release") =~ JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25))
}

# Exports JAVA_HOME. The default Java is often older, so the usual places are searched too.
find_jdk() {
  local on_path candidate
  on_path=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
  for candidate in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if is_usable_jdk "$candidate"; then
      export JAVA_HOME=$candidate
      return
    fi
  done
  fail "building needs JDK 25, and none was found. Install one, or point JAVA_HOME at it:" \
    "Debian 13, Ubuntu:  sudo apt install openjdk-25-jdk-headless" \
    "Fedora, RHEL:       sudo dnf install java-25-openjdk-devel" \
    "elsewhere:          unpack Eclipse Temurin 25 (adoptium.net) under /opt/java"
}

# Whether the sources are a git checkout of their own, and not an archive or a folder of another project.
has_history() {
  [[ -e $root/.git ]] && git -C "$root" rev-parse --verify --quiet HEAD >/dev/null 2>&1
}

# The commit that a build names: its short hash, with -dirty after an edit.
commit() {
  if has_history; then git -C "$root" describe --always --dirty --abbrev=7 --exclude='*'; else echo unknown; fi
}

maven() {
  command -v mvn >/dev/null || fail "building needs Maven 3.8 or later, and mvn is not on the PATH. Install it:" \
    "Debian, Ubuntu:  sudo apt install maven" \
    "Fedora, RHEL:    sudo dnf install maven"
  (cd "$root" && MAVEN_OPTS="-Djansi.noreset=true ${MAVEN_OPTS:-}" mvn --batch-mode --no-transfer-progress \
    "-Dcuzk4j.commit=$(commit)" "$@")
}

# Directories are compared too, so a deleted source counts as a change.
is_built() {
  [[ -e $jars/.built && $(<"$jars/.built") == "$(commit)" ]] &&
    [[ -z $(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main -newer "$jars/.built" -print -quit) ]]
}

# Leaves every runtime jar in $jars. Writes nothing to standard output, which belongs to the command.
build_if_changed() {
  is_built && return
  mkdir -p "$root/cli/target"
  (
    if command -v flock >/dev/null; then flock 9; fi
    is_built && exit
    echo "cuzk4j: building with $JAVA_HOME" >&2
    rm -rf "$jars"
    # Dated from the start, so that an edit made during the build is seen next time.
    commit >"$root/cli/target/.building"
    maven --quiet --projects cli --also-make -Dmaven.test.skip package </dev/null >&2 || fail "the build failed"
    mv "$root/cli/target/.building" "$jars/.built"
  ) 9>"$root/cli/target/.lock"
}
