// The values of metadata, events and calls cross this interface as MessagePack: null, bools,
// numbers, text, bytes, lists, maps with text keys, and entities. An entity is extension type 1,
// with its id in 8 big-endian bytes. Arguments are one list, and no bytes at all mean none.
//
// Use any MessagePack library, or these calls. They spell a value as tokens, in order: `AMBIT_LIST`
// is followed by `count` values, and `AMBIT_MAP` by `count` pairs of a text and a value. What each
// gives lasts until this thread's next call of the same function.
#ifndef AMBIT_C_DATA_H
#define AMBIT_C_DATA_H

#include "ambit/c/base.h"

/// Fails with `AMBIT_MALFORMED` unless the tokens are exactly one value, at most 64 deep.
AMBIT_API ambit_status ambit_data_pack(ambit_values tokens, ambit_bytes* data);
AMBIT_API ambit_status ambit_data_unpack(ambit_bytes data, ambit_values* tokens);
/// For logs: like JSON, on one line, with control characters escaped.
AMBIT_API ambit_status ambit_data_to_text(ambit_bytes data, ambit_text* text);

#endif
