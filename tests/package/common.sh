# What the cases share. Each starts in an empty folder, with $CHECKOUT and $DIST set.
# shellcheck shell=bash disable=SC2034
# shellcheck source=tests/package/checks.sh
source "$CHECKOUT/tests/package/checks.sh"

# Nothing may lead back to the checkout's build.
unset AMBIT_BUILD AMBIT_LIB_DIR AMBIT_NODE LD_LIBRARY_PATH
users=$CHECKOUT/tests/package/users
version=$(awk '$1 == "##" { print $2; exit }' "$CHECKOUT/CHANGELOG.md")
clean_root=$CHECKOUT/build/clean-root.tar

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Unpacks the Linux archive here, sets `prefix`, and puts its command on the path.
use_archive() {
    tar --extract --file "$DIST/ambit-$version-linux-x64.tar.gz"
    prefix=$PWD/ambit-$version-linux-x64
    PATH=$prefix/bin:$PATH
}

# Sets `git_url` to a new repository of the checkout's files, as they are now.
use_git_url() {
    git init --quiet --initial-branch main repository
    git -C "$CHECKOUT" ls-files -z --cached --others --exclude-standard |
        tar --create -C "$CHECKOUT" --null --files-from - --ignore-failed-read |
        tar --extract -C repository
    git -C repository add --all
    git -C repository -c user.name=test -c user.email= commit --quiet --message Snapshot
    git_url=file://$PWD/repository
}

# builds_with_cmake OPTION... builds and runs the C++ and C examples as a user's project.
builds_with_cmake() {
    cp -r "$users/cmake" project
    cp "$CHECKOUT"/examples/{hello/hello.cpp,hello-c/*} project
    cmake -S project -B project/build -G Ninja "$@"
    cmake --build project/build --parallel "$(nproc)"
    prints "the ball is at x = 5" project/build/hello
    prints "the door is open" project/build/hello-c project/schema.toml
}

# builds_with_pkg_config PREFIX
builds_with_pkg_config() {
    local -x PKG_CONFIG_PATH=$1/lib/pkgconfig
    prints "$version" pkg-config --modversion ambit
    # shellcheck disable=SC2046 # Each word is an option.
    cc "$CHECKOUT/examples/hello-c/hello.c" $(pkg-config --cflags --libs ambit) -o hello-c \
        -Wl,-rpath,"$(pkg-config --variable=libdir ambit)"
    prints "the door is open" ./hello-c "$CHECKOUT/examples/hello-c/schema.toml"
}

# Makes a crate of the Rust example here, which takes Ambit from `git_url`.
new_crate() {
    export CARGO_TARGET_DIR=$PWD/target
    cargo new --quiet --vcs none game
    mkdir game/examples
    cp -r "$CHECKOUT/sdk/rust/examples/hello" game/examples
    mv game/examples/hello/main.rs game/src
    echo "ambit = { git = \"$git_url\" }" >>game/Cargo.toml
    # Its clone goes with this folder.
    export CARGO_HOME=$PWD/cargo-home
}

# is_self_contained FOLDER LICENSES requires each library and program under FOLDER to need only
# what is there or on any system, to hold no path of the checkout, and to have its notice.
is_self_contained() {
    local found library
    found=$(find "$1" -type f \( -name '*.so*' -o -name '*.node' -o -name ambit \) ! -name '*.meta')
    [[ -n $found ]] || fail "$1 has no library"
    while read -r library; do
        ldd --function-relocs "$library" | awk -v inside="$(realpath "$1")/" '
            / => / && index($0, " => " inside) == 0 && !($1 in system_has) { print; outside = 1 }
            /undefined symbol/ && !/: (napi|uv)_/ { print; outside = 1 }
            BEGIN { while ((getline name <"/dev/fd/3") > 0) system_has[name] }
            END { exit outside }' 3< <(system_libraries) || fail "$library needs those from outside"
    done < <(xargs --delimiter '\n' realpath <<<"$found")
    if grep --recursive --files-with-matches --fixed-strings "$CHECKOUT/" "$1"; then
        fail "those hold the checkout's path"
    fi
    for library in ambit abseil libjwt nghttp3 ngtcp2 onetbb rust-blake3 common-licenses/Apache-2.0; do
        [[ -s $2/$library.txt ]] || fail "$2 has no $library.txt"
    done
}

# The C and C++ runtimes, and GnuTLS with what it loads.
system_libraries() {
    printf '%s\n' libc.so.6 libm.so.6 libgcc_s.so.1 libstdc++.so.6 libgnutls.so.30
    ldd "$(cc -print-file-name=libgnutls.so.30)" | awk '{ print $1 }'
}

# The least that is still Debian 12, with no backports. It is kept for the next run.
make_clean_root() {
    [[ ! -f $clean_root ]] || return 0
    local mirror folder
    # shellcheck disable=SC2016 # apt expands it.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' 'Component: main' | sed -n 1p)
    [[ -n $mirror ]] || fail "apt has no source for Debian 12"
    mkdir -p "$CHECKOUT/build"
    folder=$(mktemp --directory --tmpdir ambit-root.XXXXXX)
    chmod 755 "$folder"
    # What debootstrap mounts goes when its namespace does.
    if as_root unshare --mount debootstrap --variant=minbase bookworm "$folder" "$mirror" >/dev/null; then
        as_root tar --create -C "$folder" --exclude '*.deb' . >"$clean_root.part"
        mv "$clean_root.part" "$clean_root"
    fi
    as_root rm -rf --one-file-system "$folder"
}

# Unpacks a clean root here, with the packages in /dist and these tests in /tests.
use_clean_root() {
    [[ -f $clean_root ]] || fail "debootstrap made no root"
    trap 'as_root rm -rf --one-file-system root' EXIT
    mkdir root
    as_root tar --extract --file "$clean_root" -C root
    as_root cp -r "$DIST" root/dist
    as_root cp -r "$CHECKOUT/tests/package" root/tests
    as_root cp /etc/resolv.conf root/etc
    # Debian's installer writes this, and debootstrap does not.
    echo '127.0.0.1 localhost' | as_root install -m 644 /dev/stdin root/etc/hosts
    # So a package starts no service as it is installed.
    printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin root/usr/sbin/policy-rc.d
}

# in_root online|offline COMMAND... Offline it has a loopback of its own, and no other network.
# Whatever the command has started or mounted ends with it.
in_root() {
    local apart=(--mount --pid --fork --kill-child)
    if [[ $1 == offline ]]; then apart+=(--net); fi
    # shellcheck disable=SC2016 # The inner shell expands them.
    as_root unshare "${apart[@]}" sh -ec '
        if [ "$0" = offline ]; then ip link set lo up; fi
        mount --bind root root
        mount -t proc proc root/proc
        exec chroot root "$@"' "$1" env --ignore-environment --chdir /tmp HOME=/tmp \
        PATH=/usr/local/bin:/usr/bin:/usr/sbin DEBIAN_FRONTEND=noninteractive "${@:2}"
}

# plays_in_root PREFIX with-node|without-node, as a user who cannot write there.
plays_in_root() {
    in_root offline setpriv --reuid nobody --regid nogroup --clear-groups \
        bash /tests/in-root/play.sh "$version" "$@"
}
