NB. Scalar verbs, and reductions and scans of items, on arrays.

cocurrent 'jfirecore'

NB. The longer of the shapes x and y, which must begin with the other.
agree=: {{
if. x -.@-:&((x <.&# y)&{.) y do. LENGTH fail 'the shapes ' , (": x) , ' and ' , (": y) , ' do not agree' end.
x , (# x) }. y
}}

NB. The handle of y, such that the library spreads it over the shape x, which begins with y's.
spread=: {{
if. (# y) e. 1 , 1 + # x do. {. y
elseif. 4 >: # x do. {. ((# x) {.!.1 }. y) as y
elseif. 0 e. x do. {. x 0 filled y
else. {. x shaped af_tile make ({. (1 ,~ */ }. y) as y) ; (*/ (<: # y) }. x) ; 1 ; 1 ; 1 end.
}}

NB. The library's element-wise function m of one array, and of two.
unary=: {{ (m make {. y) , }. y }}
binary=: {{
if. x -:&}. y do. (m make ({. x) ; ({. y) ; 0) , }. y return. end.
shape=. x agree&}. y
(m make (shape spread x) ; (shape spread y) ; 0) , shape
}}

NB. y where the array m is 0, and else x.
where=: {{
shape=. (}. m) agree x agree&}. y
(af_select make shape&spread&.> m ; x ; y) , shape
}}

NB. The array y in a type fit for counting, for long sums, and for fractions.
counting=: {{ if. b8 = typeof y do. s64 cast y else. y end. }}
wide=: {{ if. (typeof y) e. u64 , INEXACT do. y else. s64 cast y end. }}
inexact=: {{ if. (typeof y) e. INEXACT do. y else. f64 cast y end. }}

NB. The arrays x and y, boxed, in the type that the library's arithmetic would give them.
alike=: {{
type=. typeof ('' 0 filled x) af_add binary '' 0 filled y
type&cast&.> x ; y
}}

NB. The function m in a type that can hold its results. The library's promotion does the rest.
counted=: {{ if. b8 = typeof x do. x m binary counting y else. x m binary y end. }}
fractional=: {{ if. (typeof x) e. INEXACT do. x m binary y else. x m binary inexact y end. }}

add=: af_add counted
sub=: af_sub counted
mul=: af_mul counted
div=: af_div fractional
pow=: af_pow fractional
min=: af_minof binary
max=: af_maxof binary
lt=: af_lt binary
le=: af_le binary
gt=: af_gt binary
ge=: af_ge binary
eq=: af_eq binary
ne=: af_neq binary
and=: af_and binary
or=: af_or binary
complex=: af_cplx2 fractional

NB. The library's remainder has the sign of y, and J's that of x.
residue=: {{
zero=. put 0
rest=. y af_mod counted x
rest=. (rest add x) ((rest ne zero) and (rest lt zero) ne x lt zero) where rest
y (x eq zero) where rest
}}

negate=: {{ (put _1) mul y }}
not=: {{ if. b8 = typeof y do. af_not unary y else. (put 1) sub y end. }}
magnitude=: {{ if. (typeof y) e. INEXACT do. af_abs unary y else. (max negate) wide y end. }}
signum=: {{
zero=. put 0
if. (typeof y) e. COMPLEX do. y (y eq zero) where y div magnitude y else. (y gt zero) sub y lt zero end.
}}
floor=: {{ if. (typeof y) e. INEXACT do. af_floor unary y else. y end. }}
ceiling=: {{ if. (typeof y) e. INEXACT do. af_ceil unary y else. y end. }}
conjugate=: af_conjg unary
real=: af_real unary
imag=: af_imag unary

FUNCTIONS=: 'sqrt exp log sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf'
{{
for_name. ;: y do. (name)=: ('af_' , > name)~ unary@inexact end.
EMPTY
}} FUNCTIONS

NB. Items

NB. The noun y as integers.
whole=: {{
if. (3!:0 y) -.@e. 1 4 6 7 8 do. if. 0 < # , y do. DOMAIN fail 'whole numbers are needed, not ' , datatype y end. end.
if. (0 e. $ y) +: 4 = 3!:0 result=. 00 + <. y do. LIMIT fail 'the number ' , (": y) , ' is too large' end.
if. -. y -: result do. DOMAIN fail 'whole numbers are needed, not ' , ": y end.
result
}}

atom=: {{ if. # $ y do. RANK fail 'one number is needed, not a noun of shape ' , ": $ y else. y end. }}

NB. For cells of the rank x in the array y: the axis of their items, and y with that axis, which atoms lack.
cells=: {{
rank=. <: # y
axis=. rank <. (- ` (0 >. rank&-) @. (0&<:)) whole _99 >. 99 <. atom x
axis ; ((}. y) , (axis = rank) # 1) as y
}}

NB. The shape y as a count of cells, of items in each, and of atoms in each of those. x is the axis of the items.
thirds=: {{ (*/ x {. y) , (x { y) , */ (x + 1) }. y }}

NB. A handle of y and the library's number, boxed, for its axis x.
lanes=: {{ if. 5 >: # y do. ({. y) ; (# y) - 2 + x else. ({. (x thirds }. y) as y) ; 1 end. }}

NB. The function m between the items of y's cells of rank x. n is its value for no items.
reduce=: {{
'axis y'=. x cells y
shape=. (axis ~: i. <: # y) # }. y
if. 0 e. }. y do. shape n filled inexact^:(n e. _ __) y else. shape shaped m make axis lanes y end.
}}

sum=: {{
if. (b8 = typeof y) *. (2 ^ 32) > */ }. y do. s64 cast x (af_count reduce 0) y else. x (af_sum reduce 0) wide y end.
}}
product=: [ (af_product reduce 1) wide@]
minimum=: af_min reduce _
maximum=: af_max reduce __
all=: af_all_true reduce 1
any=: af_any_true reduce 0
mean=: [ (af_mean reduce 0) inexact@]

NB. The same for each prefix, by the library's operation m.
scan=: {{
'axis y'=. x cells y
if. 0 e. }. y do. y else. (}. y) shaped af_scan make (axis lanes y) , m ; 1 end.
}}

sums=: [ (AF_BINARY_ADD scan) wide@]
products=: [ (AF_BINARY_MUL scan) wide@]
minima=: {{ (typeof y) cast x AF_BINARY_MIN scan y }}
maxima=: {{ (typeof y) cast x AF_BINARY_MAX scan y }}
