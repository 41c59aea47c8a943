//! Links libambit: the one in `AMBIT_LIB_DIR`, or else an installed one of this version, or else
//! one that it builds from the checkout around this crate.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

fn chosen(dir: PathBuf) -> Result<PathBuf, String> {
    if !dir.is_absolute() {
        return Err(format!("AMBIT_LIB_DIR is {dir:?}, which is not an absolute path"));
    }
    if !dir.join("libambit.so").exists() {
        return Err(format!("AMBIT_LIB_DIR is {dir:?}, which has no libambit.so"));
    }
    Ok(dir)
}

fn installed() -> Option<PathBuf> {
    let this_version = format!("ambit = {}", variable("CARGO_PKG_VERSION"));
    let found = Command::new("pkg-config").args(["--variable=libdir", &this_version]).output();
    let found = found.ok().filter(|output| output.status.success())?;
    // pkg-config escapes spaces.
    let dir = String::from_utf8(found.stdout).ok()?.trim_end().replace("\\ ", " ");
    Path::new(&dir).canonicalize().ok()
}

fn run(cmake: &mut Command) -> Result<(), String> {
    let cause = match cmake.status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(_) => "CMake failed".to_owned(),
        Err(error) => format!("cmake cannot be run: {error}"),
    };
    Err(format!(
        "libambit is not installed, and cannot be built: {cause}. Install one of Ambit's packages, \
         or run `scripts/setup run` in a clone for what the build needs"
    ))
}

fn built() -> Result<PathBuf, String> {
    let checkout = Path::new(&variable("CARGO_MANIFEST_DIR")).join("../..");
    if !checkout.join("src/capi").exists() {
        return Err("libambit is not installed, and its source is not around this crate; \
                    set AMBIT_LIB_DIR to the folder that has it"
            .to_owned());
    }
    for input in ["CHANGELOG.md", "CMakeLists.txt", "cmake", "include", "src"] {
        println!("cargo::rerun-if-changed={}", checkout.join(input).display());
    }
    let tree = Path::new(&variable("OUT_DIR")).join("libambit");
    // Unoptimised, it is too slow for a game, so it does not follow cargo's profile.
    let build_type = env::var("CMAKE_BUILD_TYPE").unwrap_or("Release".to_owned());
    run(Command::new("cmake").arg("-S").arg(&checkout).arg("-B").arg(&tree).args([
        &format!("-DCMAKE_BUILD_TYPE={build_type}"),
        "-DCMAKE_UNITY_BUILD=ON",
        "-DAMBIT_BUILD_BENCH=OFF",
        "-DAMBIT_BUILD_TESTS=OFF",
    ]))?;
    let options = ["--target", "ambit_c", "--parallel", &variable("NUM_JOBS")];
    run(Command::new("cmake").arg("--build").arg(&tree).args(options))?;
    Ok(tree.join("lib"))
}

fn main() {
    for name in ["AMBIT_LIB_DIR", "CMAKE_BUILD_TYPE", "PKG_CONFIG_PATH"] {
        println!("cargo::rerun-if-env-changed={name}");
    }
    let found = match env::var_os("AMBIT_LIB_DIR") {
        Some(dir) => chosen(dir.into()),
        None => installed().map_or_else(built, Ok),
    };
    match found {
        Ok(dir) => {
            println!("cargo::rustc-link-search=native={}", dir.display());
            println!("cargo::rustc-link-lib=dylib=ambit");
            // A game's own build script gets this as DEP_AMBIT_LIB_DIR.
            println!("cargo::metadata=lib_dir={}", dir.display());
        }
        Err(cause) => println!("cargo::error={cause}"),
    }
}
