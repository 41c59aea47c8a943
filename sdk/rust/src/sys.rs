// Written by `scripts/sdk/rust bindings`. To change it, edit the C headers and run that again.
pub const AMBIT_ABI_VERSION: u32 = 1;
pub const AMBIT_OK: u32 = 0;
pub const AMBIT_GLOBAL_DIMENSION: i32 = -2147483648;
pub type __uint8_t = core::ffi::c_uchar;
pub type __uint16_t = core::ffi::c_ushort;
pub type __int32_t = core::ffi::c_int;
pub type __uint32_t = core::ffi::c_uint;
pub type __int64_t = core::ffi::c_long;
pub type __uint64_t = core::ffi::c_ulong;
unsafe extern "C" {
    pub fn ambit_abi_version() -> u32;
    pub fn ambit_version() -> *const core::ffi::c_char;
}
pub type ambit_status = u32;
pub const AMBIT_CLOSED: _bindgen_ty_1 = 1;
pub const AMBIT_BAD_SCHEMA: _bindgen_ty_1 = 2;
pub const AMBIT_BAD_CONFIG: _bindgen_ty_1 = 3;
pub const AMBIT_UNKNOWN_CLASS: _bindgen_ty_1 = 4;
pub const AMBIT_UNKNOWN_FIELD: _bindgen_ty_1 = 5;
pub const AMBIT_UNKNOWN_ENTITY: _bindgen_ty_1 = 6;
pub const AMBIT_WRONG_TYPE: _bindgen_ty_1 = 7;
pub const AMBIT_OUT_OF_RANGE: _bindgen_ty_1 = 8;
pub const AMBIT_BAD_TEXT: _bindgen_ty_1 = 9;
pub const AMBIT_NOT_OWNER: _bindgen_ty_1 = 10;
pub const AMBIT_SERVER_ONLY: _bindgen_ty_1 = 11;
pub const AMBIT_TOO_FAST: _bindgen_ty_1 = 12;
pub const AMBIT_NOT_ALLOWED: _bindgen_ty_1 = 13;
pub const AMBIT_FULL: _bindgen_ty_1 = 14;
pub const AMBIT_UPDATE_NEEDED: _bindgen_ty_1 = 15;
pub const AMBIT_MALFORMED: _bindgen_ty_1 = 16;
pub const AMBIT_TIMED_OUT: _bindgen_ty_1 = 17;
pub const AMBIT_KICKED: _bindgen_ty_1 = 18;
pub const AMBIT_NETWORK: _bindgen_ty_1 = 19;
pub const AMBIT_UNTRUSTED: _bindgen_ty_1 = 20;
pub const AMBIT_RATE_LIMITED: _bindgen_ty_1 = 21;
pub const AMBIT_UNKNOWN_ITEM: _bindgen_ty_1 = 22;
pub const AMBIT_UNKNOWN_MATCH: _bindgen_ty_1 = 23;
pub const AMBIT_COOLDOWN: _bindgen_ty_1 = 24;
pub const AMBIT_VETOED: _bindgen_ty_1 = 25;
pub const AMBIT_DECLINED: _bindgen_ty_1 = 26;
pub const AMBIT_REJECTED: _bindgen_ty_1 = 27;
pub const AMBIT_UNKNOWN_ID: _bindgen_ty_1 = 28;
pub const AMBIT_BAD_ARGUMENT: _bindgen_ty_1 = 29;
pub const AMBIT_UNAUTHORIZED: _bindgen_ty_1 = 30;
pub const AMBIT_STOPPED: _bindgen_ty_1 = 31;
pub const AMBIT_MOVED: _bindgen_ty_1 = 32;
pub type _bindgen_ty_1 = core::ffi::c_uint;
unsafe extern "C" {
    pub fn ambit_status_name(status: ambit_status) -> *const core::ffi::c_char;
    pub fn ambit_error() -> *const core::ffi::c_char;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_text {
    pub data: *const core::ffi::c_char,
    pub size: usize,
}
unsafe extern "C" {
    pub fn ambit_text_of(string: *const core::ffi::c_char) -> ambit_text;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_texts {
    pub data: *const ambit_text,
    pub size: usize,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_bytes {
    pub data: *const u8,
    pub size: usize,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_reason {
    pub status: ambit_status,
    pub message: ambit_text,
}
pub type ambit_entity = u64;
pub type ambit_call = u64;
pub type ambit_colshape = u64;
pub type ambit_connection = u64;
pub type ambit_group = u64;
pub type ambit_match = u64;
pub type ambit_item = u64;
pub type ambit_class = u32;
pub type ambit_field = u32;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_ids {
    pub data: *const u64,
    pub size: usize,
}
pub const AMBIT_ON_FOOT: _bindgen_ty_2 = 0;
pub const AMBIT_DRIVER_SEAT: _bindgen_ty_2 = 1;
pub type _bindgen_ty_2 = core::ffi::c_uint;
pub type ambit_entity_type = u32;
pub const AMBIT_PLAYER: _bindgen_ty_3 = 0;
pub const AMBIT_VEHICLE: _bindgen_ty_3 = 1;
pub const AMBIT_PED: _bindgen_ty_3 = 2;
pub const AMBIT_OBJECT: _bindgen_ty_3 = 3;
pub const AMBIT_VIRTUAL_ENTITY: _bindgen_ty_3 = 9;
pub type _bindgen_ty_3 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_entity_info {
    pub class_id: ambit_class,
    pub dimension: i32,
    pub match_: ambit_match,
    pub net_owner: ambit_entity,
    pub parent: ambit_entity,
    pub seat: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_group_info {
    pub max_entities_in_stream: u32,
    pub max_streaming_distance: f32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_virtual_info {
    pub group: ambit_group,
    pub streaming_distance: f32,
    pub visible: bool,
}
pub type ambit_up_axis = u32;
pub const AMBIT_UP_Z: _bindgen_ty_4 = 0;
pub const AMBIT_UP_Y: _bindgen_ty_4 = 1;
pub type _bindgen_ty_4 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_quat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}
pub type ambit_kind = u32;
pub const AMBIT_NULL: _bindgen_ty_5 = 0;
pub const AMBIT_BOOLEAN: _bindgen_ty_5 = 1;
pub const AMBIT_INTEGER: _bindgen_ty_5 = 2;
pub const AMBIT_REAL: _bindgen_ty_5 = 3;
pub const AMBIT_VEC3: _bindgen_ty_5 = 4;
pub const AMBIT_QUAT: _bindgen_ty_5 = 5;
pub const AMBIT_TEXT: _bindgen_ty_5 = 6;
pub const AMBIT_BYTES: _bindgen_ty_5 = 7;
pub const AMBIT_ENTITY: _bindgen_ty_5 = 8;
pub const AMBIT_LIST: _bindgen_ty_5 = 9;
pub const AMBIT_MAP: _bindgen_ty_5 = 10;
pub type _bindgen_ty_5 = core::ffi::c_uint;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct ambit_value {
    pub kind: ambit_kind,
    pub as_: ambit_value__bindgen_ty_1,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub union ambit_value__bindgen_ty_1 {
    pub boolean: bool,
    pub integer: i64,
    pub real: f64,
    pub vec3: ambit_vec3,
    pub quat: ambit_quat,
    pub text: ambit_text,
    pub bytes: ambit_bytes,
    pub entity: ambit_entity,
    pub count: usize,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_values {
    pub data: *const ambit_value,
    pub size: usize,
}
pub type ambit_number_type = u32;
pub const AMBIT_F32: _bindgen_ty_6 = 0;
pub const AMBIT_F64: _bindgen_ty_6 = 1;
pub const AMBIT_I32: _bindgen_ty_6 = 2;
pub const AMBIT_I64: _bindgen_ty_6 = 3;
pub type _bindgen_ty_6 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_column {
    pub type_: ambit_number_type,
    pub data: *mut core::ffi::c_void,
    pub stride: usize,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct ambit_write {
    pub entity: ambit_entity,
    pub field: ambit_field,
    pub value: ambit_value,
}
pub type ambit_meta = u32;
pub const AMBIT_META_PLAIN: _bindgen_ty_7 = 0;
pub const AMBIT_META_SYNCED: _bindgen_ty_7 = 1;
pub const AMBIT_META_STREAM_SYNCED: _bindgen_ty_7 = 2;
pub const AMBIT_META_LOCAL: _bindgen_ty_7 = 3;
pub type _bindgen_ty_7 = core::ffi::c_uint;
pub type ambit_delivery = u32;
pub const AMBIT_RELIABLE: _bindgen_ty_8 = 0;
pub const AMBIT_UNRELIABLE: _bindgen_ty_8 = 1;
pub type _bindgen_ty_8 = core::ffi::c_uint;
pub type ambit_channel = u32;
pub const AMBIT_CHANNEL_DATAGRAM: _bindgen_ty_9 = 0;
pub const AMBIT_CHANNEL_RELIABLE: _bindgen_ty_9 = 1;
pub type _bindgen_ty_9 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_outgoing {
    pub connection: ambit_connection,
    pub channel: ambit_channel,
    pub bytes: ambit_bytes,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_outgoings {
    pub data: *const ambit_outgoing,
    pub size: usize,
}
unsafe extern "C" {
    pub fn ambit_cell_key(x: f64, y: f64, cell_size: f64, key: *mut ambit_text) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_schema {
    _unused: [u8; 0],
}
pub type ambit_field_type = u32;
pub const AMBIT_FIELD_BOOL: _bindgen_ty_10 = 0;
pub const AMBIT_FIELD_INT: _bindgen_ty_10 = 1;
pub const AMBIT_FIELD_UINT: _bindgen_ty_10 = 2;
pub const AMBIT_FIELD_ENUM: _bindgen_ty_10 = 3;
pub const AMBIT_FIELD_SCALAR: _bindgen_ty_10 = 4;
pub const AMBIT_FIELD_VECTOR3: _bindgen_ty_10 = 5;
pub const AMBIT_FIELD_QUAT: _bindgen_ty_10 = 6;
pub const AMBIT_FIELD_BYTES: _bindgen_ty_10 = 7;
pub const AMBIT_FIELD_STRING: _bindgen_ty_10 = 8;
pub const AMBIT_FIELD_ANGLE: _bindgen_ty_10 = 9;
pub const AMBIT_FIELD_REFERENCE: _bindgen_ty_10 = 10;
pub const AMBIT_FIELD_RECORD: _bindgen_ty_10 = 11;
pub const AMBIT_FIELD_COLLECTION: _bindgen_ty_10 = 12;
pub type _bindgen_ty_10 = core::ffi::c_uint;
pub type ambit_condition = u32;
pub const AMBIT_CONDITION_NONE: _bindgen_ty_11 = 0;
pub const AMBIT_CONDITION_OWNER_ONLY: _bindgen_ty_11 = 1;
pub const AMBIT_CONDITION_SKIP_OWNER: _bindgen_ty_11 = 2;
pub const AMBIT_CONDITION_INITIAL_ONLY: _bindgen_ty_11 = 3;
pub const AMBIT_CONDITION_SIMULATED_ONLY: _bindgen_ty_11 = 4;
pub const AMBIT_CONDITION_AUTONOMOUS_ONLY: _bindgen_ty_11 = 5;
pub const AMBIT_CONDITION_CUSTOM: _bindgen_ty_11 = 6;
pub const AMBIT_CONDITION_NEVER: _bindgen_ty_11 = 7;
pub type _bindgen_ty_11 = core::ffi::c_uint;
pub type ambit_ownership = u32;
pub const AMBIT_OWNERSHIP_SERVER: _bindgen_ty_12 = 0;
pub const AMBIT_OWNERSHIP_MANUAL: _bindgen_ty_12 = 1;
pub const AMBIT_OWNERSHIP_NEAREST: _bindgen_ty_12 = 2;
pub type _bindgen_ty_12 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_field_info {
    pub int_min: i64,
    pub int_max: i64,
    pub min: ambit_vec3,
    pub max: ambit_vec3,
    pub type_: ambit_field_type,
    pub condition: ambit_condition,
    pub values_per_unit: u32,
    pub bits: u32,
    pub max_length: u32,
    pub max_items: u32,
    pub client_owned: bool,
    pub predicted: bool,
    pub push_based: bool,
    pub name: ambit_text,
    pub enumerators: ambit_texts,
    pub members: *const ambit_field_info,
    pub member_count: usize,
}
pub type ambit_hitbox_shape = u32;
pub const AMBIT_HITBOX_NONE: _bindgen_ty_13 = 0;
pub const AMBIT_HITBOX_SPHERE: _bindgen_ty_13 = 1;
pub const AMBIT_HITBOX_CAPSULE: _bindgen_ty_13 = 2;
pub const AMBIT_HITBOX_BOX: _bindgen_ty_13 = 3;
pub type _bindgen_ty_13 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_hitbox {
    pub shape: ambit_hitbox_shape,
    pub radius: f32,
    pub height: f32,
    pub size: ambit_vec3,
    pub offset: ambit_vec3,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_class_info {
    pub schema_hash: [u8; 16usize],
    pub layout_version: u32,
    pub type_: ambit_entity_type,
    pub ownership: ambit_ownership,
    pub seats: u32,
    pub position: i32,
    pub rotation: i32,
    pub name: ambit_text,
    pub fields: *const ambit_field_info,
    pub field_count: usize,
    pub inputs: *const ambit_field_info,
    pub input_count: usize,
    pub hitbox: ambit_hitbox,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_classes {
    pub data: *const ambit_class_info,
    pub size: usize,
}
unsafe extern "C" {
    pub fn ambit_schema_from_descriptor(
        descriptor: ambit_bytes,
        schema: *mut *mut ambit_schema,
    ) -> ambit_status;
    pub fn ambit_schema_destroy(schema: *mut ambit_schema) -> ambit_status;
    pub fn ambit_schema_descriptor(
        schema: *const ambit_schema,
        descriptor: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_schema_classes(
        schema: *const ambit_schema,
        classes: *mut ambit_classes,
    ) -> ambit_status;
    pub fn ambit_schema_find_class(
        schema: *const ambit_schema,
        name: ambit_text,
        class_id: *mut ambit_class,
    ) -> ambit_status;
    pub fn ambit_schema_find_field(
        schema: *const ambit_schema,
        class_name: ambit_text,
        name: ambit_text,
        field: *mut ambit_field,
    ) -> ambit_status;
}
pub type ambit_rep_kind = u32;
pub const AMBIT_REP_BOOL: _bindgen_ty_14 = 0;
pub const AMBIT_REP_INT: _bindgen_ty_14 = 1;
pub const AMBIT_REP_SCALAR: _bindgen_ty_14 = 2;
pub const AMBIT_REP_BYTES: _bindgen_ty_14 = 3;
pub const AMBIT_REP_VECTOR3: _bindgen_ty_14 = 4;
pub const AMBIT_REP_QUAT: _bindgen_ty_14 = 5;
pub const AMBIT_REP_COLLECTION: _bindgen_ty_14 = 6;
pub type _bindgen_ty_14 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_codec {
    pub int_min: i64,
    pub int_max: i64,
    pub min: ambit_vec3,
    pub max: ambit_vec3,
    pub kind: ambit_rep_kind,
    pub item_kind: ambit_rep_kind,
    pub values_per_unit: u32,
    pub quat_bits: u32,
    pub max_len: u32,
    pub max_items: u32,
}
unsafe extern "C" {
    pub fn ambit_rep_vector3_codec(bounds: f32, codec: *mut ambit_rep_codec) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_ops {
    pub data: *const ambit_rep_op,
    pub size: usize,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct ambit_rep_value {
    pub kind: ambit_rep_kind,
    pub as_: ambit_rep_value__bindgen_ty_1,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub union ambit_rep_value__bindgen_ty_1 {
    pub boolean: bool,
    pub integer: i64,
    pub scalar: f32,
    pub bytes: ambit_bytes,
    pub vec3: ambit_vec3,
    pub quat: ambit_quat,
    pub ops: ambit_rep_ops,
}
pub type ambit_rep_operation = u32;
pub const AMBIT_REP_REMOVE: _bindgen_ty_15 = 0;
pub const AMBIT_REP_ADD: _bindgen_ty_15 = 1;
pub const AMBIT_REP_CHANGE: _bindgen_ty_15 = 2;
pub type _bindgen_ty_15 = core::ffi::c_uint;
#[repr(C)]
#[derive(Copy, Clone)]
pub struct ambit_rep_op {
    pub op: ambit_rep_operation,
    pub index: u32,
    pub generation: u32,
    pub key: u64,
    pub value: ambit_rep_value,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct ambit_rep_field {
    pub field_id: u32,
    pub value: ambit_rep_value,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_header {
    pub object_id: u32,
    pub is_full: bool,
    pub result_id: u64,
    pub base_id: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_bunch {
    pub header: ambit_rep_header,
    pub fields: *const ambit_rep_field,
    pub field_count: usize,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_bunches {
    pub data: *const ambit_rep_bunch,
    pub size: usize,
}
unsafe extern "C" {
    pub fn ambit_quantize_scalar(
        min: f32,
        max: f32,
        values_per_unit: u32,
        value: f32,
        code: *mut u64,
    ) -> ambit_status;
    pub fn ambit_dequantize_scalar(
        min: f32,
        max: f32,
        values_per_unit: u32,
        code: u64,
        value: *mut f32,
    ) -> ambit_status;
    pub fn ambit_quat_encode_components(
        quat: *const f32,
        bits: u32,
        index: *mut u8,
        codes: *mut u64,
    ) -> ambit_status;
    pub fn ambit_quat_decode_components(
        index: u8,
        codes: *const u64,
        bits: u32,
        quat: *mut f32,
    ) -> ambit_status;
}
pub type ambit_bounds_kind = u32;
pub const AMBIT_BOUNDS_NONE: _bindgen_ty_16 = 0;
pub const AMBIT_BOUNDS_INT_RANGE: _bindgen_ty_16 = 1;
pub const AMBIT_BOUNDS_SCALAR_RANGE: _bindgen_ty_16 = 2;
pub const AMBIT_BOUNDS_MAX_LEN: _bindgen_ty_16 = 3;
pub const AMBIT_BOUNDS_MAX_ITEMS: _bindgen_ty_16 = 4;
pub type _bindgen_ty_16 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_bounds {
    pub int_min: i64,
    pub int_max: i64,
    pub kind: ambit_bounds_kind,
    pub min: f32,
    pub max: f32,
    pub values_per_unit: u32,
    pub limit: u32,
}
unsafe extern "C" {
    pub fn ambit_bounds_shape(
        name: ambit_text,
        bounds: *const ambit_bounds,
        shape: *mut u64,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_schema_field {
    pub field_id: u16,
    pub type_tag: u16,
    pub codec_id: u16,
    pub cond: u8,
    pub authority: u8,
    pub bounds_shape: u64,
}
unsafe extern "C" {
    pub fn ambit_schema_hash(
        layout_version: u32,
        fields: *const ambit_schema_field,
        count: usize,
        hash: *mut u8,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_schema {
    _unused: [u8; 0],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_layout {
    pub hash: [u8; 16usize],
    pub layout_version: u32,
    pub codecs: *const ambit_rep_codec,
    pub codec_count: usize,
}
unsafe extern "C" {
    pub fn ambit_rep_schema_new(
        layout: *const ambit_rep_layout,
        wire: *mut *mut ambit_rep_schema,
    ) -> ambit_status;
    pub fn ambit_rep_schema_of(
        schema: *const ambit_schema,
        class_id: ambit_class,
        layout_version: *const u32,
        wire: *mut *mut ambit_rep_schema,
    ) -> ambit_status;
    pub fn ambit_rep_schema_free(wire: *mut ambit_rep_schema) -> ambit_status;
    pub fn ambit_rep_schema_layout(
        wire: *const ambit_rep_schema,
        layout: *mut ambit_rep_layout,
    ) -> ambit_status;
    pub fn ambit_rep_bunch_encode(
        wire: *const ambit_rep_schema,
        bunch: *const ambit_rep_bunch,
        body: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_rep_bunch_decode(
        wire: *const ambit_rep_schema,
        body: ambit_bytes,
        bunch: *mut ambit_rep_bunch,
    ) -> ambit_status;
    pub fn ambit_rep_coalesced_encode(
        wire: *const ambit_rep_schema,
        bunches: ambit_rep_bunches,
        body: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_rep_coalesced_decode(
        wire: *const ambit_rep_schema,
        body: ambit_bytes,
        bunches: *mut ambit_rep_bunches,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_preamble {
    pub header: ambit_rep_header,
    pub hash: [u8; 16usize],
    pub layout_version: u32,
}
unsafe extern "C" {
    pub fn ambit_rep_peek(body: ambit_bytes, preamble: *mut ambit_rep_preamble) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_values {
    pub data: *const ambit_rep_value,
    pub size: usize,
}
unsafe extern "C" {
    pub fn ambit_rep_record_encode(
        schema: *const ambit_schema,
        field: ambit_field,
        members: ambit_rep_values,
        value: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_rep_record_decode(
        schema: *const ambit_schema,
        field: ambit_field,
        value: ambit_bytes,
        members: *mut ambit_rep_values,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_encoder {
    _unused: [u8; 0],
}
unsafe extern "C" {
    pub fn ambit_rep_encoder_new(
        object_id: u32,
        is_full: bool,
        result_id: u64,
        base_id: u64,
        field_count: usize,
        encoder: *mut *mut ambit_rep_encoder,
    ) -> ambit_status;
    pub fn ambit_rep_encoder_free(encoder: *mut ambit_rep_encoder) -> ambit_status;
    pub fn ambit_rep_encoder_set_schema(
        encoder: *mut ambit_rep_encoder,
        hash: *const u8,
        layout_version: u32,
    ) -> ambit_status;
    pub fn ambit_rep_encoder_add(
        encoder: *mut ambit_rep_encoder,
        field_id: u32,
        codec: *const ambit_rep_codec,
        value: *const ambit_rep_value,
    ) -> ambit_status;
    pub fn ambit_rep_encoder_add_bool(
        encoder: *mut ambit_rep_encoder,
        field_id: u32,
        value: bool,
    ) -> ambit_status;
    pub fn ambit_rep_encoder_add_int(
        encoder: *mut ambit_rep_encoder,
        field_id: u32,
        min: i64,
        max: i64,
        value: i64,
    ) -> ambit_status;
    pub fn ambit_rep_encoder_add_scalar(
        encoder: *mut ambit_rep_encoder,
        field_id: u32,
        min: f32,
        max: f32,
        values_per_unit: u32,
        value: f32,
    ) -> ambit_status;
    pub fn ambit_rep_encoder_add_bytes(
        encoder: *mut ambit_rep_encoder,
        field_id: u32,
        max_len: u32,
        value: ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_rep_encoder_add_vector3(
        encoder: *mut ambit_rep_encoder,
        field_id: u32,
        bounds: f32,
        value: *const f32,
    ) -> ambit_status;
    pub fn ambit_rep_encoder_add_quat(
        encoder: *mut ambit_rep_encoder,
        field_id: u32,
        bits: u32,
        value: *const f32,
    ) -> ambit_status;
    pub fn ambit_rep_encoder_add_collection(
        encoder: *mut ambit_rep_encoder,
        field_id: u32,
        item_codec: *const ambit_rep_codec,
        max_items: u32,
        ops: ambit_rep_ops,
    ) -> ambit_status;
    pub fn ambit_rep_encoder_finish(
        encoder: *mut ambit_rep_encoder,
        body: *mut ambit_bytes,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_decoded {
    _unused: [u8; 0],
}
unsafe extern "C" {
    pub fn ambit_rep_decode(
        body: ambit_bytes,
        hash: *const u8,
        layout_version: u32,
        codecs: *const ambit_rep_codec,
        count: usize,
        decoded: *mut *mut ambit_rep_decoded,
    ) -> ambit_status;
    pub fn ambit_rep_decoded_free(decoded: *mut ambit_rep_decoded) -> ambit_status;
    pub fn ambit_rep_decoded_header(
        decoded: *const ambit_rep_decoded,
        header: *mut ambit_rep_header,
    ) -> ambit_status;
    pub fn ambit_rep_decoded_field_count(
        decoded: *const ambit_rep_decoded,
        count: *mut usize,
    ) -> ambit_status;
    pub fn ambit_rep_decoded_field_at(
        decoded: *const ambit_rep_decoded,
        i: usize,
        field: *mut ambit_rep_field,
    ) -> ambit_status;
    pub fn ambit_rep_decoded_field_floats(
        decoded: *const ambit_rep_decoded,
        i: usize,
        floats: *mut f32,
    ) -> ambit_status;
    pub fn ambit_rep_decoded_field_bytes(
        decoded: *const ambit_rep_decoded,
        i: usize,
        bytes: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_rep_decoded_collection_field_id(
        decoded: *const ambit_rep_decoded,
        i: usize,
        field_id: *mut u32,
    ) -> ambit_status;
    pub fn ambit_rep_decoded_collection_count(
        decoded: *const ambit_rep_decoded,
        i: usize,
        count: *mut usize,
    ) -> ambit_status;
    pub fn ambit_rep_decoded_collection_at(
        decoded: *const ambit_rep_decoded,
        i: usize,
        j: usize,
        op: *mut ambit_rep_op,
    ) -> ambit_status;
    pub fn ambit_rep_decoded_collection_op_bytes(
        decoded: *const ambit_rep_decoded,
        i: usize,
        j: usize,
        bytes: *mut ambit_bytes,
    ) -> ambit_status;
}
pub const AMBIT_KIND_AUTH: _bindgen_ty_17 = 5;
pub const AMBIT_KIND_AUTH_RESULT: _bindgen_ty_17 = 6;
pub const AMBIT_KIND_REP_DELTA: _bindgen_ty_17 = 13;
pub const AMBIT_KIND_REP_ACK: _bindgen_ty_17 = 14;
pub const AMBIT_KIND_REP_SCHEMA: _bindgen_ty_17 = 15;
pub const AMBIT_KIND_OWN_OBJECT: _bindgen_ty_17 = 40961;
pub type _bindgen_ty_17 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_envelope {
    pub kind: u16,
    pub body: ambit_bytes,
}
unsafe extern "C" {
    pub fn ambit_rep_frame_encode(
        kind: u16,
        body: ambit_bytes,
        frame: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_rep_frame_decode(
        stream: ambit_bytes,
        envelope: *mut ambit_rep_envelope,
        taken: *mut usize,
    ) -> ambit_status;
    pub fn ambit_rep_datagram_encode(
        kind: u16,
        body: ambit_bytes,
        datagram: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_rep_datagram_decode(
        datagram: ambit_bytes,
        envelope: *mut ambit_rep_envelope,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_window {
    pub latest: u64,
    pub history: u32,
}
unsafe extern "C" {
    pub fn ambit_rep_window_record(window: *mut ambit_rep_window, token: u64) -> ambit_status;
    pub fn ambit_rep_window_contains(
        window: *const ambit_rep_window,
        token: u64,
        contains: *mut bool,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_ack {
    pub object_id: u32,
    pub window: ambit_rep_window,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_acks {
    pub data: *const ambit_rep_ack,
    pub size: usize,
}
unsafe extern "C" {
    pub fn ambit_rep_acks_encode(acks: ambit_rep_acks, body: *mut ambit_bytes) -> ambit_status;
    pub fn ambit_rep_acks_decode(body: ambit_bytes, acks: *mut ambit_rep_acks) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_table_entry {
    pub class_id: u32,
    pub hash: [u8; 16usize],
    pub layout_version: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_table {
    pub data: *const ambit_rep_table_entry,
    pub size: usize,
}
unsafe extern "C" {
    pub fn ambit_rep_table_of(
        schema: *const ambit_schema,
        table: *mut ambit_rep_table,
    ) -> ambit_status;
    pub fn ambit_rep_table_encode(table: ambit_rep_table, body: *mut ambit_bytes) -> ambit_status;
    pub fn ambit_rep_table_decode(body: ambit_bytes, table: *mut ambit_rep_table) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_receiver {
    _unused: [u8; 0],
}
pub type ambit_rep_outcome = u32;
pub const AMBIT_REP_APPLIED: _bindgen_ty_18 = 0;
pub const AMBIT_REP_STALE: _bindgen_ty_18 = 1;
pub const AMBIT_REP_NEEDS_FULL: _bindgen_ty_18 = 2;
pub type _bindgen_ty_18 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_rep_receipt {
    pub outcome: ambit_rep_outcome,
    pub object_id: u32,
    pub schema_index: usize,
    pub bunch: ambit_rep_bunch,
}
unsafe extern "C" {
    pub fn ambit_rep_receiver_new(
        wires: *const *const ambit_rep_schema,
        count: usize,
        receiver: *mut *mut ambit_rep_receiver,
    ) -> ambit_status;
    pub fn ambit_rep_receiver_free(receiver: *mut ambit_rep_receiver) -> ambit_status;
    pub fn ambit_rep_receiver_apply(
        receiver: *mut ambit_rep_receiver,
        body: ambit_bytes,
        receipt: *mut ambit_rep_receipt,
    ) -> ambit_status;
    pub fn ambit_rep_receiver_apply_envelope(
        receiver: *mut ambit_rep_receiver,
        kind: u16,
        body: ambit_bytes,
        receipt: *mut ambit_rep_receipt,
    ) -> ambit_status;
    pub fn ambit_rep_receiver_baseline(
        receiver: *const ambit_rep_receiver,
        object_id: u32,
        token: *mut u64,
    ) -> ambit_status;
    pub fn ambit_rep_receiver_acks(
        receiver: *mut ambit_rep_receiver,
        acks: *mut ambit_rep_acks,
    ) -> ambit_status;
    pub fn ambit_rep_admit(
        header: *const ambit_rep_header,
        window: *mut ambit_rep_window,
        outcome: *mut ambit_rep_outcome,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_client {
    _unused: [u8; 0],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_client_config {
    pub size: u32,
    pub teleport_speed: f32,
    pub interpolation_delay_max: i64,
    pub extrapolation_max: i64,
    pub correction_time: i64,
    pub reconnect_time: i64,
    pub payload: ambit_bytes,
    pub token: ambit_text,
    pub keep_departed: bool,
}
unsafe extern "C" {
    pub fn ambit_client_config_default() -> ambit_client_config;
    pub fn ambit_client_create(
        schema: *const ambit_schema,
        config: *const ambit_client_config,
        client: *mut *mut ambit_client,
    ) -> ambit_status;
    pub fn ambit_client_destroy(client: *mut ambit_client) -> ambit_status;
}
pub type ambit_client_state = u32;
pub const AMBIT_CLIENT_CONNECTING: _bindgen_ty_19 = 0;
pub const AMBIT_CLIENT_CONNECTED: _bindgen_ty_19 = 1;
pub const AMBIT_CLIENT_CLOSED: _bindgen_ty_19 = 2;
pub const AMBIT_CLIENT_RECONNECTING: _bindgen_ty_19 = 3;
pub type _bindgen_ty_19 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_client_info {
    pub state: ambit_client_state,
    pub tick_rate: u32,
    pub up_axis: ambit_up_axis,
    pub player: ambit_entity,
    pub match_: ambit_match,
    pub newest_tick: u64,
    pub server_time: i64,
    pub render_time: i64,
    pub round_trip: i64,
    pub bytes_received: u64,
    pub bytes_sent: u64,
    pub frames: u64,
    pub datagrams_late: u64,
    pub decode_errors: u64,
    pub events_dropped: u64,
    pub corrections: u64,
    pub reconnects: u64,
    pub inputs_buffered: i32,
    pub wants_connection: bool,
    pub close_reason: ambit_reason,
}
unsafe extern "C" {
    pub fn ambit_client_get_info(
        client: *mut ambit_client,
        info: *mut ambit_client_info,
    ) -> ambit_status;
    pub fn ambit_client_set_token(client: *mut ambit_client, token: ambit_text) -> ambit_status;
}
pub type ambit_client_event_kind = u32;
pub const AMBIT_CLIENT_EVENT_CONNECTED: _bindgen_ty_20 = 0;
pub const AMBIT_CLIENT_EVENT_DISCONNECTED: _bindgen_ty_20 = 1;
pub const AMBIT_CLIENT_EVENT_BASE_OBJECT_CREATE: _bindgen_ty_20 = 2;
pub const AMBIT_CLIENT_EVENT_STREAM_IN: _bindgen_ty_20 = 3;
pub const AMBIT_CLIENT_EVENT_WORLD_OBJECT_STREAM_IN: _bindgen_ty_20 = 4;
pub const AMBIT_CLIENT_EVENT_VIRTUAL_STREAM_IN: _bindgen_ty_20 = 5;
pub const AMBIT_CLIENT_EVENT_GAME_ENTITY_CREATE: _bindgen_ty_20 = 6;
pub const AMBIT_CLIENT_EVENT_GAME_ENTITY_DESTROY: _bindgen_ty_20 = 7;
pub const AMBIT_CLIENT_EVENT_VIRTUAL_STREAM_OUT: _bindgen_ty_20 = 8;
pub const AMBIT_CLIENT_EVENT_WORLD_OBJECT_STREAM_OUT: _bindgen_ty_20 = 9;
pub const AMBIT_CLIENT_EVENT_STREAM_OUT: _bindgen_ty_20 = 10;
pub const AMBIT_CLIENT_EVENT_BASE_OBJECT_REMOVE: _bindgen_ty_20 = 11;
pub const AMBIT_CLIENT_EVENT_FIELD_CHANGE: _bindgen_ty_20 = 12;
pub const AMBIT_CLIENT_EVENT_ITEM_ADD: _bindgen_ty_20 = 13;
pub const AMBIT_CLIENT_EVENT_ITEM_CHANGE: _bindgen_ty_20 = 14;
pub const AMBIT_CLIENT_EVENT_ITEM_REMOVE: _bindgen_ty_20 = 15;
pub const AMBIT_CLIENT_EVENT_VIRTUAL_POSITION_CHANGE: _bindgen_ty_20 = 16;
pub const AMBIT_CLIENT_EVENT_WORLD_OBJECT_POSITION_CHANGE: _bindgen_ty_20 = 17;
pub const AMBIT_CLIENT_EVENT_OWNER_CHANGE: _bindgen_ty_20 = 18;
pub const AMBIT_CLIENT_EVENT_CORRECTED: _bindgen_ty_20 = 19;
pub const AMBIT_CLIENT_EVENT_LOCAL_DIMENSION: _bindgen_ty_20 = 20;
pub const AMBIT_CLIENT_EVENT_PLAYER_DIMENSION_CHANGE: _bindgen_ty_20 = 21;
pub const AMBIT_CLIENT_EVENT_ENTERED_VEHICLE: _bindgen_ty_20 = 22;
pub const AMBIT_CLIENT_EVENT_LEFT_VEHICLE: _bindgen_ty_20 = 23;
pub const AMBIT_CLIENT_EVENT_CHANGED_SEAT: _bindgen_ty_20 = 24;
pub const AMBIT_CLIENT_EVENT_META_CHANGE: _bindgen_ty_20 = 25;
pub const AMBIT_CLIENT_EVENT_REMOTE_EVENT: _bindgen_ty_20 = 26;
pub const AMBIT_CLIENT_EVENT_CALL: _bindgen_ty_20 = 27;
pub const AMBIT_CLIENT_EVENT_CALL_RESULT: _bindgen_ty_20 = 28;
pub const AMBIT_CLIENT_EVENT_CONNECTION_LOST: _bindgen_ty_20 = 29;
pub const AMBIT_CLIENT_EVENT_RESUMED: _bindgen_ty_20 = 30;
pub const AMBIT_CLIENT_EVENT_UNDELIVERED: _bindgen_ty_20 = 31;
pub type _bindgen_ty_20 = core::ffi::c_uint;
pub type ambit_stream_out_reason = u32;
pub const AMBIT_LEFT_RANGE: _bindgen_ty_21 = 0;
pub const AMBIT_LEFT_DESTROYED: _bindgen_ty_21 = 1;
pub const AMBIT_LEFT_HIDDEN: _bindgen_ty_21 = 2;
pub const AMBIT_LEFT_DISCONNECTED: _bindgen_ty_21 = 3;
pub type _bindgen_ty_21 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_client_event {
    pub kind: ambit_client_event_kind,
    pub class_id: ambit_class,
    pub entity: ambit_entity,
    pub owner: ambit_entity,
    pub old_owner: ambit_entity,
    pub item: ambit_item,
    pub call: ambit_call,
    pub handle: u64,
    pub field: ambit_field,
    pub type_: ambit_entity_type,
    pub reason: ambit_stream_out_reason,
    pub dimension: i32,
    pub old_dimension: i32,
    pub seat: u32,
    pub old_seat: u32,
    pub meta: ambit_meta,
    pub delivery: ambit_delivery,
    pub old_position: ambit_vec3,
    pub name: ambit_text,
    pub args: ambit_bytes,
    pub value: ambit_bytes,
    pub old_value: ambit_bytes,
    pub error: ambit_reason,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_client_events {
    pub data: *const ambit_client_event,
    pub size: usize,
}
unsafe extern "C" {
    pub fn ambit_client_take_events(
        client: *mut ambit_client,
        kinds: u64,
        events: *mut ambit_client_events,
    ) -> ambit_status;
    pub fn ambit_client_report_changes(
        client: *mut ambit_client,
        field: ambit_field,
        report: bool,
    ) -> ambit_status;
    pub fn ambit_client_entities(
        client: *mut ambit_client,
        entities: *mut ambit_ids,
    ) -> ambit_status;
    pub fn ambit_client_contains(
        client: *mut ambit_client,
        entity: ambit_entity,
        contains: *mut bool,
    ) -> ambit_status;
    pub fn ambit_client_entity(
        client: *mut ambit_client,
        entity: ambit_entity,
        info: *mut ambit_entity_info,
    ) -> ambit_status;
    pub fn ambit_client_occupant(
        client: *mut ambit_client,
        vehicle: ambit_entity,
        seat: u32,
        occupant: *mut ambit_entity,
    ) -> ambit_status;
    pub fn ambit_client_attach_handle(
        client: *mut ambit_client,
        entity: ambit_entity,
        handle: u64,
    ) -> ambit_status;
    pub fn ambit_client_handle(
        client: *mut ambit_client,
        entity: ambit_entity,
        handle: *mut u64,
    ) -> ambit_status;
    pub fn ambit_client_tick_of(
        client: *mut ambit_client,
        entity: ambit_entity,
        tick: *mut u64,
    ) -> ambit_status;
    pub fn ambit_client_tick_of_field(
        client: *mut ambit_client,
        entity: ambit_entity,
        field: ambit_field,
        tick: *mut u64,
    ) -> ambit_status;
    pub fn ambit_client_known_entities(
        client: *mut ambit_client,
        entities: *mut ambit_ids,
    ) -> ambit_status;
    pub fn ambit_client_class_of(
        client: *mut ambit_client,
        entity: ambit_entity,
        class_id: *mut ambit_class,
    ) -> ambit_status;
}
pub type ambit_reading = u32;
pub const AMBIT_NEWEST: _bindgen_ty_22 = 0;
pub const AMBIT_INTERPOLATED: _bindgen_ty_22 = 1;
pub const AMBIT_CONFIRMED: _bindgen_ty_22 = 2;
pub type _bindgen_ty_22 = core::ffi::c_uint;
unsafe extern "C" {
    pub fn ambit_client_get(
        client: *mut ambit_client,
        entity: ambit_entity,
        field: ambit_field,
        reading: ambit_reading,
        value: *mut ambit_value,
    ) -> ambit_status;
    pub fn ambit_client_set(
        client: *mut ambit_client,
        entity: ambit_entity,
        field: ambit_field,
        value: *const ambit_value,
    ) -> ambit_status;
    pub fn ambit_client_get_values(
        client: *mut ambit_client,
        entity: ambit_entity,
        field: ambit_field,
        reading: ambit_reading,
        values: *mut ambit_values,
    ) -> ambit_status;
    pub fn ambit_client_set_values(
        client: *mut ambit_client,
        entity: ambit_entity,
        field: ambit_field,
        values: ambit_values,
    ) -> ambit_status;
    pub fn ambit_client_read_column(
        client: *mut ambit_client,
        entities: ambit_ids,
        field: ambit_field,
        reading: ambit_reading,
        column: ambit_column,
        results: *mut ambit_status,
    ) -> ambit_status;
    pub fn ambit_client_write_column(
        client: *mut ambit_client,
        entities: ambit_ids,
        field: ambit_field,
        column: ambit_column,
        results: *mut ambit_status,
    ) -> ambit_status;
    pub fn ambit_client_write(
        client: *mut ambit_client,
        writes: *const ambit_write,
        count: usize,
        results: *mut ambit_status,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_transform {
    pub entity: ambit_entity,
    pub class_id: ambit_class,
    pub position: ambit_vec3,
    pub rotation: ambit_quat,
    pub angle: f32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_transforms {
    pub data: *const ambit_transform,
    pub size: usize,
}
unsafe extern "C" {
    pub fn ambit_client_transforms(
        client: *mut ambit_client,
        transforms: *mut ambit_transforms,
    ) -> ambit_status;
    pub fn ambit_client_items(
        client: *mut ambit_client,
        entity: ambit_entity,
        field: ambit_field,
        items: *mut ambit_ids,
    ) -> ambit_status;
    pub fn ambit_client_item(
        client: *mut ambit_client,
        entity: ambit_entity,
        field: ambit_field,
        item: ambit_item,
        values: *mut ambit_values,
    ) -> ambit_status;
    pub fn ambit_client_add_item(
        client: *mut ambit_client,
        entity: ambit_entity,
        field: ambit_field,
        values: ambit_values,
        item: *mut ambit_item,
    ) -> ambit_status;
    pub fn ambit_client_set_item(
        client: *mut ambit_client,
        entity: ambit_entity,
        field: ambit_field,
        item: ambit_item,
        values: ambit_values,
    ) -> ambit_status;
    pub fn ambit_client_remove_item(
        client: *mut ambit_client,
        entity: ambit_entity,
        field: ambit_field,
        item: ambit_item,
    ) -> ambit_status;
    pub fn ambit_client_virtual_entity(
        client: *mut ambit_client,
        entity: ambit_entity,
        info: *mut ambit_virtual_info,
    ) -> ambit_status;
    pub fn ambit_client_virtual_entities(
        client: *mut ambit_client,
        entities: *mut ambit_ids,
    ) -> ambit_status;
    pub fn ambit_client_streamed_members(
        client: *mut ambit_client,
        group: ambit_group,
        entities: *mut ambit_ids,
    ) -> ambit_status;
    pub fn ambit_client_group(
        client: *mut ambit_client,
        group: ambit_group,
        info: *mut ambit_group_info,
    ) -> ambit_status;
    pub fn ambit_client_groups(client: *mut ambit_client, groups: *mut ambit_ids) -> ambit_status;
    pub fn ambit_client_meta(
        client: *mut ambit_client,
        entity: ambit_entity,
        kind: ambit_meta,
        key: ambit_text,
        value: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_client_meta_keys(
        client: *mut ambit_client,
        entity: ambit_entity,
        kind: ambit_meta,
        keys: *mut ambit_texts,
    ) -> ambit_status;
    pub fn ambit_client_set_meta(
        client: *mut ambit_client,
        entity: ambit_entity,
        kind: ambit_meta,
        key: ambit_text,
        value: ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_client_set_meta_map(
        client: *mut ambit_client,
        entity: ambit_entity,
        kind: ambit_meta,
        map: ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_client_delete_meta(
        client: *mut ambit_client,
        entity: ambit_entity,
        kind: ambit_meta,
        key: ambit_text,
        was_there: *mut bool,
    ) -> ambit_status;
    pub fn ambit_client_emit(
        client: *mut ambit_client,
        name: ambit_text,
        args: ambit_bytes,
        delivery: ambit_delivery,
    ) -> ambit_status;
    pub fn ambit_client_call(
        client: *mut ambit_client,
        name: ambit_text,
        args: ambit_bytes,
        timeout: i64,
        call: *mut ambit_call,
    ) -> ambit_status;
    pub fn ambit_client_answer(
        client: *mut ambit_client,
        call: ambit_call,
        value: ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_client_reject(
        client: *mut ambit_client,
        call: ambit_call,
        message: ambit_text,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_directions {
    pub host: ambit_text,
    pub pin: ambit_text,
    pub url: ambit_text,
    pub port: u16,
}
unsafe extern "C" {
    pub fn ambit_client_receive(
        client: *mut ambit_client,
        channel: ambit_channel,
        bytes: ambit_bytes,
        now: i64,
    ) -> ambit_status;
    pub fn ambit_client_update(
        client: *mut ambit_client,
        now: i64,
        messages: *mut ambit_outgoings,
    ) -> ambit_status;
    pub fn ambit_client_directions(
        client: *mut ambit_client,
        directions: *mut ambit_directions,
    ) -> ambit_status;
    pub fn ambit_client_disconnect(
        client: *mut ambit_client,
        status: ambit_status,
        message: ambit_text,
    ) -> ambit_status;
    pub fn ambit_data_pack(tokens: ambit_values, data: *mut ambit_bytes) -> ambit_status;
    pub fn ambit_data_unpack(data: ambit_bytes, tokens: *mut ambit_values) -> ambit_status;
    pub fn ambit_data_to_text(data: ambit_bytes, text: *mut ambit_text) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_server {
    _unused: [u8; 0],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_server_config {
    pub size: u32,
    pub tick_rate: u32,
    pub max_players: u32,
    pub max_entities: u32,
    pub streaming_distance: f32,
    pub streaming_margin: f32,
    pub migration_distance: f32,
    pub max_streamed_entities: u32,
    pub max_streaming_players: i32,
    pub max_streaming_vehicles: i32,
    pub max_streaming_peds: i32,
    pub max_streaming_objects: i32,
    pub streaming_interval_ms: u32,
    pub migration_interval_ms: u32,
    pub colshape_interval_ms: u32,
    pub up_axis: ambit_up_axis,
    pub spawn: ambit_vec3,
    pub client_bytes_per_second: u32,
    pub client_timeout_ms: u32,
    pub connection_queue_timeout_ms: u32,
    pub resume_timeout_ms: u32,
    pub players_per_address: u32,
    pub client_event_bytes_max: u32,
    pub server_event_bytes_max: u32,
    pub client_events_per_second: u32,
    pub pending_calls_max: u32,
    pub rewind_max_ms: u32,
    pub connection_queue: bool,
    pub client_stream_synced_meta: bool,
    pub player_class: ambit_text,
}
unsafe extern "C" {
    pub fn ambit_server_config_default() -> ambit_server_config;
    pub fn ambit_server_create(
        schema: *const ambit_schema,
        config: *const ambit_server_config,
        server: *mut *mut ambit_server,
    ) -> ambit_status;
    pub fn ambit_server_destroy(server: *mut ambit_server) -> ambit_status;
    pub fn ambit_server_get_config(
        server: *mut ambit_server,
        config: *mut ambit_server_config,
    ) -> ambit_status;
    pub fn ambit_server_reconfigure(
        server: *mut ambit_server,
        config: *const ambit_server_config,
    ) -> ambit_status;
    pub fn ambit_server_spawn(
        server: *mut ambit_server,
        class_id: ambit_class,
        match_: ambit_match,
        entity: *mut ambit_entity,
    ) -> ambit_status;
    pub fn ambit_server_destroy_entity(
        server: *mut ambit_server,
        entity: ambit_entity,
    ) -> ambit_status;
    pub fn ambit_server_exists(
        server: *mut ambit_server,
        entity: ambit_entity,
        exists: *mut bool,
    ) -> ambit_status;
    pub fn ambit_server_entity(
        server: *mut ambit_server,
        entity: ambit_entity,
        info: *mut ambit_entity_info,
    ) -> ambit_status;
    pub fn ambit_server_entity_count(server: *mut ambit_server, count: *mut usize) -> ambit_status;
    pub fn ambit_server_teleport(
        server: *mut ambit_server,
        entity: ambit_entity,
        position: ambit_vec3,
    ) -> ambit_status;
    pub fn ambit_server_get(
        server: *mut ambit_server,
        entity: ambit_entity,
        field: ambit_field,
        value: *mut ambit_value,
    ) -> ambit_status;
    pub fn ambit_server_set(
        server: *mut ambit_server,
        entity: ambit_entity,
        field: ambit_field,
        value: *const ambit_value,
    ) -> ambit_status;
    pub fn ambit_server_get_values(
        server: *mut ambit_server,
        entity: ambit_entity,
        field: ambit_field,
        values: *mut ambit_values,
    ) -> ambit_status;
    pub fn ambit_server_set_values(
        server: *mut ambit_server,
        entity: ambit_entity,
        field: ambit_field,
        values: ambit_values,
    ) -> ambit_status;
    pub fn ambit_server_read_column(
        server: *mut ambit_server,
        entities: ambit_ids,
        field: ambit_field,
        column: ambit_column,
        results: *mut ambit_status,
    ) -> ambit_status;
    pub fn ambit_server_write_column(
        server: *mut ambit_server,
        entities: ambit_ids,
        field: ambit_field,
        column: ambit_column,
        results: *mut ambit_status,
    ) -> ambit_status;
    pub fn ambit_server_write(
        server: *mut ambit_server,
        writes: *const ambit_write,
        count: usize,
        results: *mut ambit_status,
    ) -> ambit_status;
    pub fn ambit_server_items(
        server: *mut ambit_server,
        entity: ambit_entity,
        field: ambit_field,
        items: *mut ambit_ids,
    ) -> ambit_status;
    pub fn ambit_server_item(
        server: *mut ambit_server,
        entity: ambit_entity,
        field: ambit_field,
        item: ambit_item,
        values: *mut ambit_values,
    ) -> ambit_status;
    pub fn ambit_server_add_item(
        server: *mut ambit_server,
        entity: ambit_entity,
        field: ambit_field,
        values: ambit_values,
        item: *mut ambit_item,
    ) -> ambit_status;
    pub fn ambit_server_set_item(
        server: *mut ambit_server,
        entity: ambit_entity,
        field: ambit_field,
        item: ambit_item,
        values: ambit_values,
    ) -> ambit_status;
    pub fn ambit_server_remove_item(
        server: *mut ambit_server,
        entity: ambit_entity,
        field: ambit_field,
        item: ambit_item,
    ) -> ambit_status;
}
pub type ambit_visibility = u32;
pub const AMBIT_HIDDEN: _bindgen_ty_23 = 0;
pub const AMBIT_SHOWN: _bindgen_ty_23 = 1;
pub const AMBIT_AS_FOR_EVERYONE: _bindgen_ty_23 = 2;
pub type _bindgen_ty_23 = core::ffi::c_uint;
unsafe extern "C" {
    pub fn ambit_server_set_autonomous(
        server: *mut ambit_server,
        entity: ambit_entity,
        autonomous: bool,
    ) -> ambit_status;
    pub fn ambit_server_set_visible(
        server: *mut ambit_server,
        entity: ambit_entity,
        field: ambit_field,
        visible: bool,
    ) -> ambit_status;
    pub fn ambit_server_set_visible_to(
        server: *mut ambit_server,
        entity: ambit_entity,
        field: ambit_field,
        player: ambit_entity,
        visibility: ambit_visibility,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_match_info {
    pub name: ambit_text,
    pub settings: ambit_bytes,
    pub is_here: bool,
}
unsafe extern "C" {
    pub fn ambit_server_create_match(
        server: *mut ambit_server,
        match_: *mut ambit_match,
    ) -> ambit_status;
    pub fn ambit_server_open_match(
        server: *mut ambit_server,
        name: ambit_text,
        settings: ambit_bytes,
        match_: *mut ambit_match,
    ) -> ambit_status;
    pub fn ambit_server_find_match(
        server: *mut ambit_server,
        name: ambit_text,
        match_: *mut ambit_match,
    ) -> ambit_status;
    pub fn ambit_server_match_info(
        server: *mut ambit_server,
        match_: ambit_match,
        info: *mut ambit_match_info,
    ) -> ambit_status;
    pub fn ambit_server_matches(server: *mut ambit_server, matches: *mut ambit_ids)
    -> ambit_status;
    pub fn ambit_server_destroy_match(
        server: *mut ambit_server,
        match_: ambit_match,
    ) -> ambit_status;
    pub fn ambit_server_join_match(
        server: *mut ambit_server,
        player: ambit_entity,
        match_: ambit_match,
    ) -> ambit_status;
    pub fn ambit_server_match_entities(
        server: *mut ambit_server,
        match_: ambit_match,
        entities: *mut ambit_ids,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_viewpoint {
    pub entity: ambit_entity,
    pub point: ambit_vec3,
}
unsafe extern "C" {
    pub fn ambit_server_set_dimension(
        server: *mut ambit_server,
        entity: ambit_entity,
        dimension: i32,
    ) -> ambit_status;
    pub fn ambit_server_set_streaming_distance(
        server: *mut ambit_server,
        entity: ambit_entity,
        distance: f32,
    ) -> ambit_status;
    pub fn ambit_server_set_always_relevant(
        server: *mut ambit_server,
        entity: ambit_entity,
        always: bool,
    ) -> ambit_status;
    pub fn ambit_server_set_streamed(
        server: *mut ambit_server,
        entity: ambit_entity,
        streamed: bool,
    ) -> ambit_status;
    pub fn ambit_server_set_viewpoints(
        server: *mut ambit_server,
        player: ambit_entity,
        viewpoints: *const ambit_viewpoint,
        count: usize,
    ) -> ambit_status;
    pub fn ambit_server_is_streamed(
        server: *mut ambit_server,
        player: ambit_entity,
        entity: ambit_entity,
        streamed: *mut bool,
    ) -> ambit_status;
    pub fn ambit_server_streamed_entities(
        server: *mut ambit_server,
        player: ambit_entity,
        entities: *mut ambit_ids,
    ) -> ambit_status;
    pub fn ambit_server_set_net_owner(
        server: *mut ambit_server,
        entity: ambit_entity,
        player: ambit_entity,
        pin: bool,
    ) -> ambit_status;
    pub fn ambit_server_reset_net_owner(
        server: *mut ambit_server,
        entity: ambit_entity,
        disable_migration: bool,
    ) -> ambit_status;
    pub fn ambit_server_set_net_ownership_disabled(
        server: *mut ambit_server,
        player: ambit_entity,
        disabled: bool,
    ) -> ambit_status;
    pub fn ambit_server_set_into_vehicle(
        server: *mut ambit_server,
        occupant: ambit_entity,
        vehicle: ambit_entity,
        seat: u32,
    ) -> ambit_status;
    pub fn ambit_server_attach(
        server: *mut ambit_server,
        child: ambit_entity,
        parent: ambit_entity,
        offset: ambit_vec3,
    ) -> ambit_status;
    pub fn ambit_server_detach(server: *mut ambit_server, child: ambit_entity) -> ambit_status;
    pub fn ambit_server_occupant(
        server: *mut ambit_server,
        vehicle: ambit_entity,
        seat: u32,
        occupant: *mut ambit_entity,
    ) -> ambit_status;
    pub fn ambit_server_children(
        server: *mut ambit_server,
        parent: ambit_entity,
        children: *mut ambit_ids,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_virtual_options {
    pub streaming_distance: f32,
    pub dimension: i32,
    pub match_: ambit_match,
    pub has_class: bool,
    pub class_id: ambit_class,
    pub data: ambit_bytes,
}
unsafe extern "C" {
    pub fn ambit_server_create_group(
        server: *mut ambit_server,
        info: *const ambit_group_info,
        group: *mut ambit_group,
    ) -> ambit_status;
    pub fn ambit_server_create_virtual_entity(
        server: *mut ambit_server,
        group: ambit_group,
        position: ambit_vec3,
        options: *const ambit_virtual_options,
        entity: *mut ambit_entity,
    ) -> ambit_status;
    pub fn ambit_server_destroy_group(
        server: *mut ambit_server,
        group: ambit_group,
    ) -> ambit_status;
    pub fn ambit_server_group(
        server: *mut ambit_server,
        group: ambit_group,
        info: *mut ambit_group_info,
    ) -> ambit_status;
    pub fn ambit_server_virtual_entity(
        server: *mut ambit_server,
        entity: ambit_entity,
        info: *mut ambit_virtual_info,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_scope {
    pub match_: ambit_match,
    pub dimension: i32,
    pub types: u32,
}
unsafe extern "C" {
    pub fn ambit_server_entities_in_range(
        server: *mut ambit_server,
        centre: ambit_vec3,
        range: f32,
        scope: *const ambit_scope,
        entities: *mut ambit_ids,
    ) -> ambit_status;
    pub fn ambit_server_closest_entities(
        server: *mut ambit_server,
        centre: ambit_vec3,
        range: f32,
        limit: usize,
        scope: *const ambit_scope,
        entities: *mut ambit_ids,
    ) -> ambit_status;
    pub fn ambit_server_entities_in_dimension(
        server: *mut ambit_server,
        scope: *const ambit_scope,
        entities: *mut ambit_ids,
    ) -> ambit_status;
}
pub type ambit_shape = u32;
pub const AMBIT_SPHERE: _bindgen_ty_24 = 0;
pub const AMBIT_CYLINDER: _bindgen_ty_24 = 1;
pub const AMBIT_CIRCLE: _bindgen_ty_24 = 2;
pub const AMBIT_RECTANGLE: _bindgen_ty_24 = 3;
pub const AMBIT_CUBOID: _bindgen_ty_24 = 4;
pub const AMBIT_POLYGON: _bindgen_ty_24 = 5;
pub type _bindgen_ty_24 = core::ffi::c_uint;
unsafe extern "C" {
    pub fn ambit_server_create_colshape(
        server: *mut ambit_server,
        shape: ambit_shape,
        numbers: *const f32,
        count: usize,
        scope: *const ambit_scope,
        colshape: *mut ambit_colshape,
    ) -> ambit_status;
    pub fn ambit_server_destroy_colshape(
        server: *mut ambit_server,
        colshape: ambit_colshape,
    ) -> ambit_status;
    pub fn ambit_server_is_point_in(
        server: *mut ambit_server,
        colshape: ambit_colshape,
        point: ambit_vec3,
        inside: *mut bool,
    ) -> ambit_status;
    pub fn ambit_server_is_entity_in(
        server: *mut ambit_server,
        colshape: ambit_colshape,
        entity: ambit_entity,
        inside: *mut bool,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_cluster_config {
    pub size: u32,
    pub lease_ms: u32,
    pub replicas: u32,
    pub url: ambit_text,
    pub prefix: ambit_text,
    pub server_name: ambit_text,
    pub address: ambit_text,
    pub user: ambit_text,
    pub password_file: ambit_text,
    pub token_file: ambit_text,
    pub credentials_file: ambit_text,
    pub ca_file: ambit_text,
    pub certificate_file: ambit_text,
    pub key_file: ambit_text,
}
unsafe extern "C" {
    pub fn ambit_cluster_config_default() -> ambit_cluster_config;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_listen_config {
    pub size: u32,
    pub port: u16,
    pub http_port: i32,
    pub inspector_port: i32,
    pub threads: u32,
    pub allow_guests: bool,
    pub network_peer: bool,
    pub inspector: bool,
    pub host: ambit_text,
    pub inspector_host: ambit_text,
    pub public_url: ambit_text,
    pub state_dir: ambit_text,
    pub public_dir: ambit_text,
    pub certificate_file: ambit_text,
    pub key_file: ambit_text,
    pub token_key_file: ambit_text,
    pub token_algorithm: ambit_text,
    pub token_audience: ambit_text,
    pub allowed_origins: ambit_texts,
    pub trusted_proxies: ambit_texts,
    pub cluster: ambit_cluster_config,
}
unsafe extern "C" {
    pub fn ambit_listen_config_default() -> ambit_listen_config;
    pub fn ambit_server_listen(
        schema: *const ambit_schema,
        config: *const ambit_server_config,
        listen: *const ambit_listen_config,
        server: *mut *mut ambit_server,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_host_info {
    pub port: u16,
    pub http_port: u16,
    pub address: ambit_text,
    pub http_address: ambit_text,
    pub pin: ambit_text,
    pub url: ambit_text,
    pub inspector_url: ambit_text,
}
pub type ambit_transport = u32;
pub const AMBIT_QUIC: _bindgen_ty_25 = 0;
pub const AMBIT_WEB_TRANSPORT: _bindgen_ty_25 = 1;
pub const AMBIT_WEB_SOCKET: _bindgen_ty_25 = 2;
pub const AMBIT_GATEWAY: _bindgen_ty_25 = 3;
pub type _bindgen_ty_25 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_peer {
    pub transport: ambit_transport,
    pub ip: ambit_text,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_wakeup {
    pub timeout: i64,
    pub descriptor: i32,
}
unsafe extern "C" {
    pub fn ambit_server_host_info(
        server: *mut ambit_server,
        info: *mut ambit_host_info,
    ) -> ambit_status;
    pub fn ambit_server_host_peer(
        server: *mut ambit_server,
        connection: ambit_connection,
        peer: *mut ambit_peer,
    ) -> ambit_status;
    pub fn ambit_server_host_poll(server: *mut ambit_server) -> ambit_status;
    pub fn ambit_server_host_tick(server: *mut ambit_server) -> ambit_status;
    pub fn ambit_server_host_wait_for_tick(server: *mut ambit_server) -> ambit_status;
    pub fn ambit_server_host_wakeup(
        server: *mut ambit_server,
        wakeup: *mut ambit_wakeup,
    ) -> ambit_status;
    pub fn ambit_server_host_disconnect_all(
        server: *mut ambit_server,
        reason: ambit_text,
    ) -> ambit_status;
    pub fn ambit_server_host_stop(server: *mut ambit_server, reason: ambit_text) -> ambit_status;
    pub fn ambit_server_host_publish(
        server: *mut ambit_server,
        path: ambit_text,
        content: ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_server_host_publish_file(
        server: *mut ambit_server,
        path: ambit_text,
        file: ambit_text,
    ) -> ambit_status;
    pub fn ambit_server_host_unpublish(
        server: *mut ambit_server,
        prefix: ambit_text,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_connect_config {
    pub size: u32,
    pub port: u16,
    pub host: ambit_text,
    pub pin: ambit_text,
    pub pin_file: ambit_text,
    pub ca_file: ambit_text,
}
unsafe extern "C" {
    pub fn ambit_connect_config_default() -> ambit_connect_config;
    pub fn ambit_client_connect(
        schema: *const ambit_schema,
        server: *const ambit_connect_config,
        config: *const ambit_client_config,
        client: *mut *mut ambit_client,
    ) -> ambit_status;
    pub fn ambit_client_host_poll(client: *mut ambit_client) -> ambit_status;
    pub fn ambit_client_host_tick(client: *mut ambit_client) -> ambit_status;
    pub fn ambit_client_host_wait_for_tick(client: *mut ambit_client) -> ambit_status;
    pub fn ambit_client_host_wakeup(
        client: *mut ambit_client,
        wakeup: *mut ambit_wakeup,
    ) -> ambit_status;
    pub fn ambit_client_host_disconnect(
        client: *mut ambit_client,
        reason: ambit_text,
    ) -> ambit_status;
    pub fn ambit_schema_load(path: ambit_text, schema: *mut *mut ambit_schema) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_settings {
    _unused: [u8; 0],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_settings_info {
    pub server: ambit_server_config,
    pub listen: ambit_listen_config,
    pub schema: *const ambit_schema,
    pub spawn_spread: f32,
    pub shutdown_timeout_ms: u32,
    pub name: ambit_text,
    pub resources_dir: ambit_text,
    pub resources: ambit_texts,
}
unsafe extern "C" {
    pub fn ambit_settings_load(dir: ambit_text, settings: *mut *mut ambit_settings)
    -> ambit_status;
    pub fn ambit_settings_destroy(settings: *mut ambit_settings) -> ambit_status;
    pub fn ambit_settings_get_info(
        settings: *const ambit_settings,
        info: *mut ambit_settings_info,
    ) -> ambit_status;
}
pub type ambit_step_kind = u32;
pub const AMBIT_STEP_FRESH: _bindgen_ty_26 = 0;
pub const AMBIT_STEP_REPLAY: _bindgen_ty_26 = 1;
pub const AMBIT_STEP_PREVIEW: _bindgen_ty_26 = 2;
pub type _bindgen_ty_26 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_step {
    pub player: ambit_entity,
    pub tick: u64,
    pub view_time: i64,
    pub seconds: f32,
    pub kind: ambit_step_kind,
    pub missing: bool,
    pub inputs: ambit_values,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct ambit_input_value {
    pub member: u32,
    pub value: ambit_value,
}
unsafe extern "C" {
    pub fn ambit_client_set_input(
        client: *mut ambit_client,
        values: *const ambit_input_value,
        count: usize,
    ) -> ambit_status;
    pub fn ambit_client_next_step(client: *mut ambit_client, step: *mut ambit_step)
    -> ambit_status;
    pub fn ambit_client_step_get(
        client: *mut ambit_client,
        field: ambit_field,
        value: *mut ambit_value,
    ) -> ambit_status;
    pub fn ambit_client_step_set(
        client: *mut ambit_client,
        field: ambit_field,
        value: *const ambit_value,
    ) -> ambit_status;
    pub fn ambit_server_next_step(server: *mut ambit_server, step: *mut ambit_step)
    -> ambit_status;
    pub fn ambit_server_step_get(
        server: *mut ambit_server,
        field: ambit_field,
        value: *mut ambit_value,
    ) -> ambit_status;
    pub fn ambit_server_step_set(
        server: *mut ambit_server,
        field: ambit_field,
        value: *const ambit_value,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_hit {
    pub entity: ambit_entity,
    pub distance: f32,
    pub point: ambit_vec3,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_hits {
    pub data: *const ambit_hit,
    pub size: usize,
}
unsafe extern "C" {
    pub fn ambit_server_seen(
        server: *mut ambit_server,
        player: ambit_entity,
        view_time: i64,
        entity: ambit_entity,
        field: ambit_field,
        value: *mut ambit_value,
    ) -> ambit_status;
    pub fn ambit_server_seen_in_range(
        server: *mut ambit_server,
        player: ambit_entity,
        view_time: i64,
        centre: ambit_vec3,
        range: f32,
        types: u32,
        entities: *mut ambit_ids,
    ) -> ambit_status;
    pub fn ambit_server_raycast(
        server: *mut ambit_server,
        player: ambit_entity,
        view_time: i64,
        origin: ambit_vec3,
        direction: ambit_vec3,
        distance: f32,
        types: u32,
        hits: *mut ambit_hits,
    ) -> ambit_status;
}
pub type ambit_dialect = u32;
pub const AMBIT_DIALECT_STREAM: _bindgen_ty_27 = 0;
pub const AMBIT_DIALECT_BUNCHES: _bindgen_ty_27 = 1;
pub type _bindgen_ty_27 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_link {
    pub window_bytes: usize,
    pub reliable_bytes: usize,
    pub datagram_bytes: usize,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_closing {
    pub connection: ambit_connection,
    pub reason: ambit_reason,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_output {
    pub messages: ambit_outgoings,
    pub closings: *const ambit_closing,
    pub closing_count: usize,
}
unsafe extern "C" {
    pub fn ambit_server_set_secret(server: *mut ambit_server, secret: ambit_bytes) -> ambit_status;
    pub fn ambit_server_connect(
        server: *mut ambit_server,
        dialect: ambit_dialect,
        now: i64,
        connection: *mut ambit_connection,
    ) -> ambit_status;
    pub fn ambit_server_receive(
        server: *mut ambit_server,
        connection: ambit_connection,
        channel: ambit_channel,
        bytes: ambit_bytes,
        now: i64,
    ) -> ambit_status;
    pub fn ambit_server_set_link(
        server: *mut ambit_server,
        connection: ambit_connection,
        link: *const ambit_link,
    ) -> ambit_status;
    pub fn ambit_server_disconnect(
        server: *mut ambit_server,
        connection: ambit_connection,
        status: ambit_status,
        message: ambit_text,
    ) -> ambit_status;
    pub fn ambit_server_tick(
        server: *mut ambit_server,
        now: i64,
        output: *mut ambit_output,
    ) -> ambit_status;
}
pub type ambit_work =
    ::std::option::Option<unsafe extern "C" fn(job: *mut core::ffi::c_void, worker: u32)>;
pub type ambit_executor = ::std::option::Option<
    unsafe extern "C" fn(
        user: *mut core::ffi::c_void,
        work: ambit_work,
        job: *mut core::ffi::c_void,
    ),
>;
unsafe extern "C" {
    pub fn ambit_server_set_executor(
        server: *mut ambit_server,
        workers: u32,
        executor: ambit_executor,
        user: *mut core::ffi::c_void,
    ) -> ambit_status;
}
pub type ambit_server_event_kind = u32;
pub const AMBIT_SERVER_EVENT_CONNECTION_REQUEST: _bindgen_ty_28 = 0;
pub const AMBIT_SERVER_EVENT_PLAYER_CONNECT: _bindgen_ty_28 = 1;
pub const AMBIT_SERVER_EVENT_PLAYER_DISCONNECT: _bindgen_ty_28 = 2;
pub const AMBIT_SERVER_EVENT_CONNECT_DENIED: _bindgen_ty_28 = 3;
pub const AMBIT_SERVER_EVENT_MATCH_CHANGE: _bindgen_ty_28 = 4;
pub const AMBIT_SERVER_EVENT_DIMENSION_CHANGE: _bindgen_ty_28 = 5;
pub const AMBIT_SERVER_EVENT_STREAM_IN: _bindgen_ty_28 = 6;
pub const AMBIT_SERVER_EVENT_STREAM_OUT: _bindgen_ty_28 = 7;
pub const AMBIT_SERVER_EVENT_OWNER_CHANGE: _bindgen_ty_28 = 8;
pub const AMBIT_SERVER_EVENT_ENTERED_VEHICLE: _bindgen_ty_28 = 9;
pub const AMBIT_SERVER_EVENT_LEFT_VEHICLE: _bindgen_ty_28 = 10;
pub const AMBIT_SERVER_EVENT_CHANGED_SEAT: _bindgen_ty_28 = 11;
pub const AMBIT_SERVER_EVENT_COLSHAPE_ENTER: _bindgen_ty_28 = 12;
pub const AMBIT_SERVER_EVENT_COLSHAPE_LEAVE: _bindgen_ty_28 = 13;
pub const AMBIT_SERVER_EVENT_META_CHANGE: _bindgen_ty_28 = 14;
pub const AMBIT_SERVER_EVENT_REMOTE_EVENT: _bindgen_ty_28 = 15;
pub const AMBIT_SERVER_EVENT_CALL: _bindgen_ty_28 = 16;
pub const AMBIT_SERVER_EVENT_CALL_RESULT: _bindgen_ty_28 = 17;
pub const AMBIT_SERVER_EVENT_UPDATE_REFUSED: _bindgen_ty_28 = 18;
pub const AMBIT_SERVER_EVENT_MESSAGE_REFUSED: _bindgen_ty_28 = 19;
pub const AMBIT_SERVER_EVENT_PLAYER_AWAY: _bindgen_ty_28 = 20;
pub const AMBIT_SERVER_EVENT_PLAYER_RESUME: _bindgen_ty_28 = 21;
pub const AMBIT_SERVER_EVENT_UNDELIVERED: _bindgen_ty_28 = 22;
pub const AMBIT_SERVER_EVENT_MATCH_START: _bindgen_ty_28 = 23;
pub const AMBIT_SERVER_EVENT_MATCH_STOP: _bindgen_ty_28 = 24;
pub const AMBIT_SERVER_EVENT_MOVE_FAILED: _bindgen_ty_28 = 25;
pub const AMBIT_SERVER_EVENT_CLUSTER_EVENT: _bindgen_ty_28 = 26;
pub type _bindgen_ty_28 = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_server_event {
    pub kind: ambit_server_event_kind,
    pub class_id: ambit_class,
    pub player: ambit_entity,
    pub entity: ambit_entity,
    pub old_owner: ambit_entity,
    pub match_: ambit_match,
    pub connection: ambit_connection,
    pub colshape: ambit_colshape,
    pub call: ambit_call,
    pub dimension: i32,
    pub old_dimension: i32,
    pub seat: u32,
    pub old_seat: u32,
    pub meta: ambit_meta,
    pub delivery: ambit_delivery,
    pub name: ambit_text,
    pub args: ambit_bytes,
    pub value: ambit_bytes,
    pub old_value: ambit_bytes,
    pub reason: ambit_reason,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_server_events {
    pub data: *const ambit_server_event,
    pub size: usize,
}
unsafe extern "C" {
    pub fn ambit_server_take_events(
        server: *mut ambit_server,
        kinds: u64,
        events: *mut ambit_server_events,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_traffic {
    pub bytes_sent: u64,
    pub datagrams_sent: u64,
    pub datagrams_lost: u64,
    pub records_sent: u64,
    pub records_deferred: u64,
    pub updates_accepted: u64,
    pub updates_refused: u64,
    pub updates_stale: u64,
    pub inputs_taken: u64,
    pub inputs_missing: u64,
    pub round_trip: i64,
}
unsafe extern "C" {
    pub fn ambit_server_accept(
        server: *mut ambit_server,
        connection: ambit_connection,
        player: *mut ambit_entity,
    ) -> ambit_status;
    pub fn ambit_server_decline(
        server: *mut ambit_server,
        connection: ambit_connection,
        reason: ambit_text,
    ) -> ambit_status;
    pub fn ambit_server_claims(
        server: *mut ambit_server,
        player: ambit_entity,
        claims: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_server_request_claims(
        server: *mut ambit_server,
        connection: ambit_connection,
        claims: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_server_players(server: *mut ambit_server, players: *mut ambit_ids)
    -> ambit_status;
    pub fn ambit_server_is_away(
        server: *mut ambit_server,
        player: ambit_entity,
        away: *mut bool,
    ) -> ambit_status;
    pub fn ambit_server_player_of(
        server: *mut ambit_server,
        connection: ambit_connection,
        player: *mut ambit_entity,
    ) -> ambit_status;
    pub fn ambit_server_connection_of(
        server: *mut ambit_server,
        player: ambit_entity,
        connection: *mut ambit_connection,
    ) -> ambit_status;
    pub fn ambit_server_kick(
        server: *mut ambit_server,
        player: ambit_entity,
        reason: ambit_text,
    ) -> ambit_status;
    pub fn ambit_server_set_budget(
        server: *mut ambit_server,
        player: ambit_entity,
        bytes_per_second: u32,
    ) -> ambit_status;
    pub fn ambit_server_traffic(
        server: *mut ambit_server,
        player: ambit_entity,
        traffic: *mut ambit_traffic,
    ) -> ambit_status;
    pub fn ambit_server_last_tick(server: *mut ambit_server, tick: *mut u64) -> ambit_status;
}
pub type ambit_veto_hook = ::std::option::Option<
    unsafe extern "C" fn(
        user: *mut core::ffi::c_void,
        player: ambit_entity,
        entity: ambit_entity,
        field: ambit_field,
        values: ambit_values,
    ) -> bool,
>;
pub type ambit_leave_hook =
    ::std::option::Option<unsafe extern "C" fn(user: *mut core::ffi::c_void, player: ambit_entity)>;
unsafe extern "C" {
    pub fn ambit_server_set_veto_hook(
        server: *mut ambit_server,
        hook: ambit_veto_hook,
        user: *mut core::ffi::c_void,
    ) -> ambit_status;
    pub fn ambit_server_set_leave_hook(
        server: *mut ambit_server,
        hook: ambit_leave_hook,
        user: *mut core::ffi::c_void,
    ) -> ambit_status;
    pub fn ambit_server_set_removal_hook(
        server: *mut ambit_server,
        hook: ambit_leave_hook,
        user: *mut core::ffi::c_void,
    ) -> ambit_status;
    pub fn ambit_server_meta(
        server: *mut ambit_server,
        entity: ambit_entity,
        kind: ambit_meta,
        key: ambit_text,
        value: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_server_meta_keys(
        server: *mut ambit_server,
        entity: ambit_entity,
        kind: ambit_meta,
        keys: *mut ambit_texts,
    ) -> ambit_status;
    pub fn ambit_server_set_meta(
        server: *mut ambit_server,
        entity: ambit_entity,
        kind: ambit_meta,
        key: ambit_text,
        value: ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_server_set_meta_map(
        server: *mut ambit_server,
        entity: ambit_entity,
        kind: ambit_meta,
        map: ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_server_delete_meta(
        server: *mut ambit_server,
        entity: ambit_entity,
        kind: ambit_meta,
        key: ambit_text,
        was_there: *mut bool,
    ) -> ambit_status;
    pub fn ambit_server_emit(
        server: *mut ambit_server,
        player: ambit_entity,
        name: ambit_text,
        args: ambit_bytes,
        delivery: ambit_delivery,
    ) -> ambit_status;
    pub fn ambit_server_emit_to(
        server: *mut ambit_server,
        players: ambit_ids,
        name: ambit_text,
        args: ambit_bytes,
        delivery: ambit_delivery,
    ) -> ambit_status;
    pub fn ambit_server_emit_all(
        server: *mut ambit_server,
        name: ambit_text,
        args: ambit_bytes,
        delivery: ambit_delivery,
    ) -> ambit_status;
    pub fn ambit_server_emit_streaming(
        server: *mut ambit_server,
        entity: ambit_entity,
        name: ambit_text,
        args: ambit_bytes,
        delivery: ambit_delivery,
    ) -> ambit_status;
    pub fn ambit_server_emit_cluster(
        server: *mut ambit_server,
        name: ambit_text,
        args: ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_server_call(
        server: *mut ambit_server,
        player: ambit_entity,
        name: ambit_text,
        args: ambit_bytes,
        timeout: i64,
        call: *mut ambit_call,
    ) -> ambit_status;
    pub fn ambit_server_answer(
        server: *mut ambit_server,
        call: ambit_call,
        value: ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_server_reject(
        server: *mut ambit_server,
        call: ambit_call,
        message: ambit_text,
    ) -> ambit_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ambit_saving_options {
    pub user: *mut core::ffi::c_void,
    pub key_of: ::std::option::Option<
        unsafe extern "C" fn(user: *mut core::ffi::c_void, entity: ambit_entity) -> ambit_bytes,
    >,
    pub entity_of: ::std::option::Option<
        unsafe extern "C" fn(user: *mut core::ffi::c_void, key: ambit_bytes) -> ambit_entity,
    >,
    pub skip_unknown_fields: bool,
}
unsafe extern "C" {
    pub fn ambit_server_export_entity(
        server: *mut ambit_server,
        entity: ambit_entity,
        options: *const ambit_saving_options,
        data: *mut ambit_bytes,
    ) -> ambit_status;
    pub fn ambit_server_import_entity(
        server: *mut ambit_server,
        entity: ambit_entity,
        data: ambit_bytes,
        options: *const ambit_saving_options,
    ) -> ambit_status;
    pub fn ambit_server_spawn_imported(
        server: *mut ambit_server,
        data: ambit_bytes,
        match_: ambit_match,
        options: *const ambit_saving_options,
        entity: *mut ambit_entity,
    ) -> ambit_status;
}
