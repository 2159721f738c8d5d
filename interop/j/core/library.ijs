NB. Calls into libjfire, and the public verbs of its C API.
NB.
NB. In this locale a C function's name is a noun: its declaration for cd. Its result and each parameter have a role:
NB.   inputs   a array   n number   i 32-bit number   p pointer   t text   k an address that is kept or freed
NB.   outputs  A array   N number   T text to free    S static text
NB.   B a buffer that is given and returned   e an error code   - nothing

cocurrent 'jfirecore'

constant=: {{ EMPTY [ (x , '_jfire_')=: (x)=: y + 00 }}

NB. Parts of the names of functions that keep or free the memory that they are given, which a noun's cannot be.
KEEPERS=: '_free_' ; '_release_' ; '_borrow' ; '_device_array' ; '_from_dlpack' ; '_from_legacy_dlpack'

declare=: {{
'types roles'=. y
if. +./ KEEPERS +./@E.&> <x do. roles=. roles rplc 'Bk' end.
(x)=: '"' , LIBRARY , '" ' , x , types
sentence=. '(' , x , ';' , (quote roles) , ') invoke y'
if. 'A' e. roles do. x 'adopt' both sentence else. x publish sentence end.
}}

NB. The text at the address y; the same, freed.
text=: {{ if. y do. memr y , 0 _1 else. '' end. }}
claim=: {{ result [ af_free_host cd <<y [ result=. text y }}

NB. Turns the library's error code y into J's error.
refuse=: {{
number=. ((AF_ERR_NO_MEM , AF_ERR_SIZE , AF_ERR_BATCH) i. y) { MEMORY , LENGTH , LENGTH , DOMAIN
number fail claim {. 1 {:: af_get_last_error cd (,0) ; ,0
}}

NB. Calls the function x, which must succeed, and gives its result and its arguments as cd does.
call=: {{
if. 0 {:: results=. x cd y do. refuse 0 {:: results end.
results
}}

NB. The number in the first output of x, given its other arguments.
ask=: {. @ (1 {:: [ call (,0) ; ])

NB. The same for an array, which is released when the public verb ends.
make=: {{ {: TEMPORARIES=: TEMPORARIES , x ask y }}

NB. The list of the first m outputs of x, which are such arrays.
makes=: {{
TEMPORARIES=: TEMPORARIES , handles=. ; m {. }. x call (m # <,0) , boxopen y
handles
}}

sweep=: {{
for_handle. TEMPORARIES do. af_release_array cd handle end.
TEMPORARIES=: i. 0
}}

NB. y starts with a back end and a device's number.
choose=: {{ af_set_device call 1 { y [ af_set_backend call {. y }}

usable=: {{
try. y [ choose y catch. 13!:8&>/ abandon '' end.
}}

NB. The back end and the device's number, from a name and perhaps a number.
device=: {{
if. 2 < # y=. , boxxopen y do. LENGTH fail 'a device has a name and a number' end.
'name number'=. y , (# y) }. 'default' ; 0
known=. (#~ 0 = nc) ('AF';'JF') ,&.> <'_BACKEND_' , toupper name
if. 0 = # known do. DOMAIN fail 'there is no back end ' , name end.
(] [ choose) (0 {:: known)~ , whole atom number
}}

NB. The argument y as cd wants it for the role x.
argument=: {{
if. 64 = 3!:0 y do. y=. _1 x: y end.
select. x
case. 'i' do. if. (y < _2147483648) +. y > 4294967295 do. LIMIT fail (": y) , ' does not fit 32 bits' end.
case. 'k' do. y=. < whole atom > y
case. 't' do. if. 0 = L. y do. y=. (, y) , {. a. end.
case. 'p';'B';'A';'N';'T' do. if. (0 = L. y) *. 0 = # $ y do. y=. , y end.
end.
y
}}

NB. The output y as J wants it for the role x.
output=: {{
if. L. y do. y return. end.
select. x
case. 'A' do. x: 'N' output y
case. 'N' do. {.^:(1 = #) y
case. 'T' do. claim {. y
case. 'S' do. text y
case. do. y
end.
}}

NB. One boxed argument for each role in x. y has the inputs alone, or else all.
arguments=: {{
given=. -. x e. 'ANT'
if. 0 = L. y do. y=. <"0`<@.((1 = +/ given) *. +./ x e. 'ptBk') y end.
if. (# , y) = # x do. x argument&.> , y return. end.
if. (# , y) ~: +/ given do. LENGTH fail (": # , y) , ' arguments are given for ' , (": +/ given) , ' inputs' end.
((given # x) argument&.> , y) (I. given)} (# x) # <,0
}}

NB. Calls a C function for a user. One output is given as it is, and several are boxed.
invoke=: {{
'declaration roles'=. x
results=. declaration call`cd@.('e' ~: {. roles) (}. roles) arguments y
if. +./ wanted=. roles e. 'ANTSB' do. >@{.^:(1 = #) roles output&.>&(wanted&#) results return. end.
EMPTY [ refresh&> (roles = 'a') # results
}}
