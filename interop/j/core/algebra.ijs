NB. Matrix products, division and determinants. The library sees each of J's tables as its transpose.

cocurrent 'jfirecore'

NB. The sparse list y as a table.
column=: {{ transpose ({. y) , 1 , }. y }}

mp=: {{
if. 1 = # x do. x=. ({. listed }. y) reshape x end.
if. 1 = # y do. y=. ({: x) reshape y end.
inner=. 1 { y
if. inner ~: {: x do. LENGTH fail 'the shapes ' , (": }. x) , ' and ' , (": }. y) , ' have no matrix product' end.
'x y'=. wide&.> x alike y
shape=. (}. }: x) , 2 }. y
left=. ((*/ }. }: x) , inner) as x
right=. (inner , */ 2 }. y) as ]`column@.((2 = #) *. issparse) y
result=. af_matmul make ({. right) ; ({. left) ; AF_MAT_NONE ; AF_MAT_NONE
shape as result , (1 { left) , {: right
}}

NB. The tables of y in a list, where a list or an atom is one column.
tables=: {{ if. 3 > # y do. (1 , 2 {.!.1 }. y) as y else. ((*/ }. _2 }. y) , _2 {. y) as y end. }}

inverse=: {{
shape=. (_2 }. }. y) , |. (- 2 <. <: # y) {. y
y=. tables inexact y
if. 0 e. shape do. shape 0 filled y
elseif. =/ _2 {. y do. shape shaped af_inverse make ({. y) ; AF_MAT_NONE
else. shape shaped af_pinverse make ({. y) ; (((typeof y) e. f64 , c64) { 1e_6 1e_14) ; AF_MAT_NONE end.
}}

divide=: {{
if. 3 < # y do. RANK fail 'the divisor has the shape ' , (": }. y) , ', not a table''s' end.
'rows columns'=. 2 {.!.1 }. y
if. 1 = # x do. x=. rows reshape x end.
if. rows ~: 1 { x do. LENGTH fail (": 1 { x) , ' items cannot be divided by ' , ": rows end.
'x y'=. inexact&.> x alike y
if. 0 e. shape=. (2 }. y) , 2 }. x do. shape 0 filled y return. end.
right=. transpose (rows , */ 2 }. x) as x
solution=. af_solve make ({. (rows , columns) as y) ; ({. right) ; AF_MAT_TRANS
shape as transpose solution , (1 { right) , columns
}}

mdiv=: inverse : divide

det=: {{ (_2 }. }. y) shaped jf_det make {. tables inexact y }}
