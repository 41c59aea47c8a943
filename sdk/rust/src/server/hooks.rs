//! Owns a server, and the closures that it calls.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::callbacks::guard;
use crate::ffi::{Certain, FromC, Handle};
use crate::{Entity, FieldId, Result, Server, ServerHost, ServerLoop, Value, sys};

/// One field of a client's update, which has passed every other check.
#[derive(Clone, Debug, PartialEq)]
pub struct ProposedChange {
    /// Who sent it.
    pub player: Entity,
    /// What it is for.
    pub entity: Entity,
    /// Which field.
    pub field: FieldId,
    /// One value, or a record's members.
    pub values: Vec<Value>,
}

/// What C's `user` points to.
struct Hook<F> {
    server: *mut sys::ambit_server,
    closure: RefCell<F>,
}

impl<F> Hook<F> {
    /// Lends the closure a server of its own, since the caller's is borrowed.
    ///
    /// # Safety
    /// `user` is a `Hook<F>`, and its server is calling.
    unsafe fn run<T>(user: *mut c_void, call: impl FnOnce(&mut F, &mut Server) -> T) -> Option<T> {
        let hook = unsafe { &*user.cast::<Self>() };
        let mut handle = hook.server;
        let server = unsafe { &mut *Server::at(&raw mut handle) };
        guard(|| call(&mut hook.closure.borrow_mut(), server))
    }
}

/// The hooks are set through the owner, which a hook cannot reach. So none is replaced as it runs.
#[derive(Debug)]
pub(super) struct OwnedServer {
    // First, so that it is destroyed before the hooks are.
    handle: Handle<sys::ambit_server>,
    // Unlike a box, an `Rc` can move while C points into it.
    veto: Option<Rc<dyn Any>>,
    leave: Option<Rc<dyn Any>>,
    removal: Option<Rc<dyn Any>>,
    executor: Option<Rc<dyn Any>>,
}

// SAFETY: every hook is `Send`, and no `Rc` is ever cloned.
unsafe impl Send for OwnedServer {}

impl OwnedServer {
    pub fn new(raw: *mut sys::ambit_server) -> Self {
        let handle = Handle::new(raw, sys::ambit_server_destroy);
        Self { handle, veto: None, leave: None, removal: None, executor: None }
    }

    fn hook<F: Send + 'static>(&self, closure: F) -> (Rc<dyn Any>, *mut c_void) {
        let hook = Rc::new(Hook { server: self.raw(), closure: RefCell::new(closure) });
        let user = Rc::as_ptr(&hook).cast_mut().cast();
        (hook, user)
    }
}

impl std::ops::Deref for OwnedServer {
    type Target = Server;

    fn deref(&self) -> &Server {
        // SAFETY: a `Server` is a list of one handle.
        unsafe { &*Server::at((&raw const self.handle.raw).cast_mut()) }
    }
}

impl std::ops::DerefMut for OwnedServer {
    fn deref_mut(&mut self) -> &mut Server {
        // SAFETY: as above.
        unsafe { &mut *Server::at(&raw mut self.handle.raw) }
    }
}

unsafe extern "C" fn veto<F: FnMut(&mut Server, &ProposedChange) -> bool>(
    user: *mut c_void,
    player: u64,
    entity: u64,
    field: u32,
    values: sys::ambit_values,
) -> bool {
    let ask = |allow: &mut F, server: &mut Server| {
        // SAFETY: the values last for this call.
        let (field, values) = unsafe { (FromC::from_c(field), FromC::from_c(values)) };
        let (player, entity) = (Entity(player), Entity(entity));
        allow(server, &ProposedChange { player, entity, field, values })
    };
    unsafe { Hook::run(user, ask) }.unwrap_or(false)
}

unsafe extern "C" fn leave<F: FnMut(&Server, Entity)>(user: *mut c_void, player: u64) {
    unsafe { Hook::run(user, |leaving: &mut F, server| leaving(server, Entity(player))) };
}

struct Job(*mut c_void);

// SAFETY: the workers of one job may run on any threads at once.
unsafe impl Sync for Job {}

/// Runs each worker exactly once, whatever the game's closure does.
unsafe extern "C" fn execute<F: FnMut(&(dyn Fn(u32) + Sync))>(
    user: *mut c_void,
    work: sys::ambit_work,
    job: *mut c_void,
) {
    // SAFETY: this is the hook that `set_executor` made.
    let (workers, run) = &mut *unsafe { &*user.cast::<Hook<(u32, F)>>() }.closure.borrow_mut();
    let started: Vec<_> = (0..*workers).map(|_| AtomicBool::new(false)).collect();
    let job = &Job(job);
    let once = |worker: u32| {
        let job: &Job = job;
        let is_first = !started[worker as usize].swap(true, Ordering::Relaxed);
        if let (true, Some(work)) = (is_first, work) {
            // SAFETY: the borrow of this closure ends before the job does.
            unsafe { work(job.0, worker) };
        }
    };
    guard(|| run(&once));
    (0..*workers).for_each(once);
}

macro_rules! hook_setters {
    ($($owner:ident),*) => {$(
        /// # Hooks
        ///
        /// Each call replaces the last hook of its kind. A panic in a hook waits until the server's
        /// call is over, and then goes on from there.
        impl $owner {
            /// `allow` is asked about each field that a client changes, collections apart. False,
            /// or a panic, vetoes that field: the rest is applied, and the sender is corrected.
            pub fn set_veto_hook<F>(&mut self, allow: F)
            where
                F: FnMut(&mut Server, &ProposedChange) -> bool + Send + 'static,
            {
                let (hook, user) = self.0.hook(allow);
                let function: sys::ambit_veto_hook = Some(veto::<F>);
                call!(ambit_server_set_veto_hook(self.raw(), function, user)).certain();
                self.0.veto = Some(hook);
            }

            /// `leaving` is called just before a player is taken apart, while it can still be
            /// saved. Dropping the server does not call it, so stop the server first.
            pub fn set_leave_hook<F>(&mut self, leaving: F)
            where
                F: FnMut(&Server, Entity) + Send + 'static,
            {
                let (hook, user) = self.0.hook(leaving);
                let function: sys::ambit_leave_hook = Some(leave::<F>);
                call!(ambit_server_set_leave_hook(self.raw(), function, user)).certain();
                self.0.leave = Some(hook);
            }

            /// The same for any other entity that a cluster takes away, with its player or its match.
            pub fn set_removal_hook<F>(&mut self, going: F)
            where
                F: FnMut(&Server, Entity) + Send + 'static,
            {
                let (hook, user) = self.0.hook(going);
                let function: sys::ambit_leave_hook = Some(leave::<F>);
                call!(ambit_server_set_removal_hook(self.raw(), function, user)).certain();
                self.0.removal = Some(hook);
            }

            /// Lends 1 to 1,024 of the game's threads to each tick. `run` should call its argument
            /// with each number below `workers`, on any threads. Those it leaves out run after it.
            pub fn set_executor<F>(&mut self, workers: u32, run: F) -> Result<()>
            where
                F: FnMut(&(dyn Fn(u32) + Sync)) + Send + 'static,
            {
                let (hook, user) = self.0.hook((workers, run));
                let function: sys::ambit_executor = Some(execute::<F>);
                call!(ambit_server_set_executor(self.raw(), workers, function, user))?;
                self.0.executor = Some(hook);
                Ok(())
            }
        }
    )*};
}

hook_setters!(ServerHost, ServerLoop);
