use std::ffi::CStr;
use std::fmt;

use crate::ffi::FromC;
use crate::sys;

/// What a call that can fail gives.
pub type Result<T, E = Error> = std::result::Result<T, E>;

c_enum! {
    /// Why a call failed, or a connection ended.
    #[non_exhaustive]
    pub enum ErrorKind {
        /// The connection was ended on purpose.
        Closed = AMBIT_CLOSED,
        /// A class or field declaration is not legal.
        BadSchema = AMBIT_BAD_SCHEMA,
        /// A setting or an input file is not legal.
        BadConfig = AMBIT_BAD_CONFIG,
        /// The schema has no such class.
        UnknownClass = AMBIT_UNKNOWN_CLASS,
        /// The entity's class has no such field.
        UnknownField = AMBIT_UNKNOWN_FIELD,
        /// The id is null or stale, or this client does not stream the entity.
        UnknownEntity = AMBIT_UNKNOWN_ENTITY,
        /// The value is not of the field's type.
        WrongType = AMBIT_WRONG_TYPE,
        /// Outside the declared bounds, too long, or not finite.
        OutOfRange = AMBIT_OUT_OF_RANGE,
        /// A string is not UTF-8.
        BadText = AMBIT_BAD_TEXT,
        /// Only the entity's owner may write to it.
        NotOwner = AMBIT_NOT_OWNER,
        /// Only the server may write this field.
        ServerOnly = AMBIT_SERVER_ONLY,
        /// A move was faster than the position's `maxSpeed`.
        TooFast = AMBIT_TOO_FAST,
        /// The call makes no sense for this entity, or at this time.
        NotAllowed = AMBIT_NOT_ALLOWED,
        /// A limit on players, entities, items or calls has been reached.
        Full = AMBIT_FULL,
        /// The two ends differ in protocol or schema, or this crate and libambit in ABI.
        UpdateNeeded = AMBIT_UPDATE_NEEDED,
        /// The other end sent bytes that do not decode.
        Malformed = AMBIT_MALFORMED,
        /// The other end stopped answering.
        TimedOut = AMBIT_TIMED_OUT,
        /// Server code removed the player.
        Kicked = AMBIT_KICKED,
        /// A socket or the connection failed.
        Network = AMBIT_NETWORK,
        /// The server did not prove who it is.
        Untrusted = AMBIT_UNTRUSTED,
        /// The sender went past a rate limit.
        RateLimited = AMBIT_RATE_LIMITED,
        /// The collection has no item with this id.
        UnknownItem = AMBIT_UNKNOWN_ITEM,
        /// The match has been destroyed, or never was.
        UnknownMatch = AMBIT_UNKNOWN_MATCH,
        /// A client changed a field again too soon.
        Cooldown = AMBIT_COOLDOWN,
        /// The game's veto hook refused a client's change.
        Vetoed = AMBIT_VETOED,
        /// Server code turned the connection away.
        Declined = AMBIT_DECLINED,
        /// The other end answered a call with an error.
        Rejected = AMBIT_REJECTED,
        /// The group, colshape, call or connection is gone, or never was.
        UnknownId = AMBIT_UNKNOWN_ID,
        /// An argument makes no sense, such as two slices of unequal length.
        BadArgument = AMBIT_BAD_ARGUMENT,
        /// The client's token is missing, forged or out of date.
        Unauthorized = AMBIT_UNAUTHORIZED,
        /// The server is shutting down, and may be back.
        Stopped = AMBIT_STOPPED,
        /// The player is on its way to another server, or has come from one.
        Moved = AMBIT_MOVED,
    }
}

/// A failure. A call that fails has changed nothing, unless it works on a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    rows: Vec<(usize, ErrorKind)>,
}

impl Error {
    /// For a transport of the game's own, to say why a connection ended.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), rows: Vec::new() }
    }

    /// The cause, for programs.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause, for people.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The rows of a column that failed. If there are any, the others were done.
    pub fn rows(&self) -> &[(usize, ErrorKind)] {
        &self.rows
    }

    /// This thread's last failure.
    #[cold]
    pub(crate) fn last(status: sys::ambit_status) -> Self {
        // SAFETY: the text ends in a zero, and lasts until the next failure.
        unsafe {
            let message = CStr::from_ptr(sys::ambit_error()).to_string_lossy();
            Self::new(ErrorKind::from_c(status), message)
        }
    }

    pub(crate) fn with_rows(self, statuses: Vec<sys::ambit_status>) -> Self {
        let failed = statuses.into_iter().enumerate().filter(|row| row.1 != sys::AMBIT_OK);
        // SAFETY: a status points to nothing.
        let rows = failed.map(|(row, status)| (row, unsafe { ErrorKind::from_c(status) }));
        Self { rows: rows.collect(), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

from_c! {
    sys::ambit_reason => Error: |raw|
        unsafe { Error::new(ErrorKind::from_c(raw.status), String::from_c(raw.message)) };
    sys::ambit_reason => Option<Error>: |raw|
        (raw.status != sys::AMBIT_OK).then(|| unsafe { Error::from_c(raw) });
}
