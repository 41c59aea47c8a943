//! One program, so that it is linked once.

mod bunches;
mod cluster;
mod generated;
mod hooks;
mod hosting;
mod live;
mod pair;
mod server;
mod vectors;

/// The Rust in docs/rust.md.
#[allow(dead_code)]
mod snippets {
    use ambit_tests::game;
    include!(concat!(env!("AMBIT_GENERATED"), "/snippets.rs"));
}

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use ambit::{ErrorKind, Result};

#[track_caller]
fn kind<T: Debug>(result: Result<T>) -> ErrorKind {
    result.unwrap_err().kind()
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

/// An empty folder of this test's own.
fn scratch(name: &str) -> PathBuf {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if dir.exists() {
        fs::remove_dir_all(&dir).unwrap();
    }
    fs::create_dir_all(&dir).unwrap();
    dir
}

fn run_ambit(dir: &Path, args: &[&str]) -> Output {
    let program = Path::new(&env::var_os("AMBIT_LIB_DIR").unwrap()).join("../bin/ambit");
    Command::new(program).current_dir(dir).args(args).output().unwrap()
}
