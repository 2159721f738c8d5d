NB. Arrays: their handles, shapes and owners, and their ways to the device and back.
NB.
NB. A user holds a handle as an extended integer, which tells it from data. Here an array is a list of integers: the
NB. handle, and J's shape. The library's extents are that shape reversed, so both lay the elements out alike. Of more
NB. than four axes, the leading ones are merged.

cocurrent 'jfirecore'

dims=: {{ 4 {.!.1 |. (*/ _3 }. y) , (- 3 <. # y) {. y }}

NB. The shape y, where an atom counts as a list of one item.
listed=: {{ y , (0 = # y) # 1 }}

NB. The handle y, which has as many elements, as an array of shape x; the same for the array y.
shaped=: {{ (af_moddims make y ; 4 ; dims x) , x }}
as=: {{ if. x -:&dims }. y do. ({. y) , x else. x shaped {. y end. }}

typeof=: af_get_type ask {.
issparse=: af_is_sparse ask {.
cast=: {{ if. x = typeof y do. y else. (af_cast make ({. y) ; x) , }. y end. }}

INEXACT=: f16 , f32 , f64 , c32 , c64
COMPLEX=: c32 , c64

NB. An array of the shape x, and y's type, in which each element is the real number m.
filled=: {{ (af_constant make m ; 4 ; (dims x) ; typeof y) , x }}

NB. The real number that the function x makes of the whole array y.
overall=: {{ {. 1 {:: x call (,0.0) ; (,0.0) ; {. y }}

NB. Records

NB. An array's record is a noun in the locale jfirearrays: its owner, its state and its shape. Arrays from the C API
NB. need none.
'MANUAL MANAGED HELD'=: i. 3
8 (18!:3)^:(0 ~: 18!:0@]) <'jfirearrays'
entry=: 'h' , '_jfirearrays_' ,~ ":

NB. Each thread logs the arrays that it puts under management, with serial numbers, for scopes to look back on.
LOGGED=: SERIALS=: i. 0
SERIAL=: 0
ROOM=: 256

NB. Gives the array y the owner and state x.
record=: {{
(entry {. y)=: x , }. y
if. MANAGED = {: x do.
  LOGGED=: LOGGED , {. y
  SERIALS=: SERIALS , SERIAL=: SERIAL + 1
  if. ROOM < # LOGGED do. compact '' end.
end.
}}

NB. Drops the released arrays from the log.
compact=: {{
'LOGGED SERIALS'=: (0 = nc <@entry"0 LOGGED)&#&.> LOGGED ; SERIALS
ROOM=: 256 + 2 * # LOGGED
}}

NB. The handles that the owner x has in the states y.
owned=: {{
if. 0 = # names=. nl_jfirearrays_ 0 do. i. 0 return. end.
handles=. 0 ". }."1 > names
handles #~ ((2 {. ".@entry)"0 handles) e. x ,. , y
}}

ishandle=: 64 = 3!:0

NB. The user's handles y as integers.
integers=: {{
if. (ishandle y) +: 0 e. $ y do. DOMAIN fail 'an array''s handle is needed, not ' , datatype y end.
00 + _1 x: y
}}

NB. The same for one.
integer=: {{
if. (# $ y) +. -. ishandle y do. RANK fail 'one handle is needed, not a noun of shape ' , ": $ integers y end.
_1 x: y
}}

NB. The same as a list without repeats, once all are known to be live.
live=: {{
for_handle. y=. ~. , integers y do. af_get_backend_id ask handle end.
y
}}

NB. Chooses the device of the handle y.
visit=: {{ y [ choose (af_get_backend_id ask y) , af_get_device_id ask y }}

NB. The extents of the handle y, and the shape that they suggest.
extents=: {{ ; 1 2 3 4 { af_get_dims call (4 # <,0) , <y }}
natural=: {{ |. (#~ [: +./\. ~:&1) extents y }}

NB. The array of a handle.
lookup=: {{ if. # known=. ". entry y do. y , 2 }. known else. y , natural y end. }}

NB. Brings the record of the handle y up to date, after a C function that may have released or transposed it.
refresh=: {{
if. 0 = # known=. ". entry y do. EMPTY return. end.
if. 0 {:: af_get_backend_id cd (,0) ; y do. EMPTY [ 4!:55 <entry y return. end.
if. (issparse y) +: (extents y) -: dims 2 }. known do. (2 {. known) record y , natural y end.
EMPTY
}}

NB. Gives the user the array y, with the owner and state x.
keep=: {{
handle=. {. y
if. handle e. TEMPORARIES do. TEMPORARIES=: TEMPORARIES -. handle else. handle=. af_retain_array ask handle end.
sweep ''
x record handle , }. y
x: handle
}}

NB. All the handles in the noun y, at any depth, as integers.
within=: {{ if. L. y do. ; within&.> , y elseif. ishandle y do. , _1 x: y else. i. 0 end. }}

NB. Gives the user the outputs y of a C function.
adopt=: {{
if. {: x do. x mark x: (within y) -. 0 end.
y
}}

NB. Gives the user's handles y the owner and state x.
mark=: {{
for_handle. live y do. x record lookup visit handle end.
y
}}

discard=: {{
for_handle. y do. 4!:55 <entry handle [ af_release_array cd handle end.
EMPTY
}}

NB. This thread's latest serial number.
now=: {{ SERIAL__w [ w=. WORKSPACES {~ {. 3 T. '' }}

NB. x is a device and a serial number. Releases what this thread has since given it to manage, except handles in y.
prune=: {{
cocurrent WORKSPACES {~ {. 3 T. ''
for_handle. ((SERIALS I. 1 + {: x) }. LOGGED) -. within y do.
  if. ((2 { x) , MANAGED) -: 2 {. ". entry handle do. discard handle end.
end.
EMPTY
}}

NB. To the device

NB. J's types that the library shares: Boolean, literal, integer, floating, complex, integer2 and integer4.
JTYPES=: 1 2 4 8 16 6 7
TYPES=: b8 , u8 , s64 , f64 , c64 , s16 , s32

issparsenoun=: 1024 2048 4096 8192 16384 32768 e.~ 3!:0

NB. The noun y as an array. Atoms become constants, which cost an expression nothing.
put=: {{
if. issparsenoun y do. putsparse y return. end.
if. (3!:0 y) -.@e. JTYPES do. DOMAIN fail 'a device cannot hold a noun that is ' , datatype y end.
type=. (JTYPES i. 3!:0 y) { TYPES
if. (0 = # $ y) *. type e. b8 , f64 do. , af_constant make y ; 1 ; (,1) ; type
elseif. (0 = # $ y) *. type = s64 do. , af_constant_long make y ; 1 ; ,1
else. (af_create_array make (< 15!:14 <,'y') ; 4 ; (dims $ y) ; type) , $ y end.
}}

NB. A sparse noun is a matrix, with the last axis for its rows and all the others for its columns.
putsparse=: {{
if. 0 ~: 3 $. y do. DOMAIN fail 'the sparse element is ' , (": 3 $. y) , ', but a device''s is 0' end.
y=. (2 ; i. # $ y) $. y
places=. 4 $. y
parts=. {.@put&.> (5 $. y) ; whole&.> ({:"1 places) ; (}: $ y) #. }:"1 places
(af_create_sparse_array make ({: $ y) ; (*/ }: $ y) ; parts , <AF_STORAGE_COO) , $ y
}}

NB. The array of a verb's argument: a handle, or a noun.
operand=: {{
if. -. ishandle y do. array=. put y else. array=. lookup integer y end.
if. 3 < # array do. if. issparse array do. RANK fail 'to be computed with, a sparse array has rank 1 or 2' end. end.
array
}}

NB. The same, where a floating noun takes single precision from the handle x.
beside=: {{
if. (ishandle x) *: (3!:0 y) e. 8 16 do. operand y
elseif. (typeof operand x) e. f16 , f32 , c32 do. ((8 16 i. 3!:0 y) { f32 , c32) cast put y
else. put y end.
}}

NB. The array y, from any device, on the device x; the same for a user's noun or handle.
move=: {{ (jf_move make ({. y) ; {. x [ choose x) , }. y }}
bring=: {{ if. ishandle y do. x move lookup visit integer y else. put y end. }}

NB. The handle of the values that the array y stores.
entries=: {{ if. issparse y do. af_sparse_get_values make {. y else. {. y end. }}

NB. The array y in the type x, which must hold its values unless it only rounds them.
convert=: {{
if. x = type=. typeof y do. y return. end.
if. (type e. COMPLEX) *. x e. f32 , f64 do. x=. (x = f64) { COMPLEX end.
result=. x cast y
if. (x e. INEXACT) +: 0 e. }. y do.
  if. af_any_true_all overall af_neq make (entries y) ; (entries result) ; 0 do.
    DOMAIN fail 'the type cannot hold all the values'
  end.
end.
result
}}

NB. x is a device and a type. The noun or handle y, computed there in that type. A noun is converted where it lies.
store=: {{
type=. {: x
if. (0 = # $ y) +. (JTYPES i. 3!:0 y) e. (# JTYPES) , TYPES i. type , c64 do. result=. type convert x bring y
else.
  choose AF_BACKEND_CPU , 0
  lent=. jf_borrow make (< 15!:14 <,'y') ; 4 ; (dims $ y) ; (<0) ; ((JTYPES i. 3!:0 y) { TYPES) ; 0 ; 1 ; 0 ; <<0
  result=. x move type convert lent , $ y
end.
result [ af_eval call {. result
}}

NB. From the device

NB. The type in which the array y comes back.
widest=: {{
select. type=. typeof y
case. b8 ; u8 ; s64 ; f64 ; c64 do. type
case. f16 ; f32 do. f64
case. c32 do. c64
case. u64 do. if. 0 e. }. y do. s64 else. (0 > af_min_all overall s64 cast y) { s64 , f64 end.
case. do. s64
end.
}}

get=: {{
if. issparse y do. getsparse y return. end.
handle=. {. (type=. widest y) cast y
if. type = b8 do. handle=. af_or make handle ; handle ; 0 end. NB. J relies on Booleans being 0 or 1.
if. (*/ }. y) ~: af_get_elements ask handle do. y=. handle , natural handle end.
noun=. memu (}. y) $ (TYPES i. type) {:: 0 ; ' ' ; 00 ; 0.0 ; 0j0
af_get_data_ptr call (< 15!:14 <'noun') ; handle
noun
}}

getsparse=: {{
shape=. listed }. y
parts=. af_sparse_get_info 3 makes (<0) ; af_sparse_convert_to make ({. y) ; AF_STORAGE_COO
'values rows columns'=. <@get"1 (,. af_get_elements&ask"0) parts
if. 2 = 3!:0 values do. values=. a. i. values end.
empty=. 1 $. shape ; (i. # shape) ; {. 0 # values
order=. /: places=. rows + columns * {: shape NB. J amends much faster in this order.
if. # values do. (order { values) (<"1 shape #: order { places)} empty else. empty end.
}}

NB. The noun of one of the user's handles, from any device; those of any number.
fetch=: {{ noun [ sweep '' [ noun=. get lookup visit integer y }}
fetches=: {{ if. 0 e. $ y do. integers y else. fetch"0 y end. }}

NB. Computes the user's handles y together, and waits for them.
evaluate=: {{ y [ af_sync call _1 [ af_eval_multiple call (# ; ]) , integers y }}

dense=: {{
y=. lookup integer y
if. issparse y do. (}. y) shaped af_sparse_to_dense make {. y else. y end.
}}

sparse=: {{
if. issparse y do. y return. end.
shape=. listed }. y
(af_create_sparse_array_from_dense make ({. ((*/ }: shape) , {: shape) as y) ; AF_STORAGE_CSC) , shape
}}
