NB. Sorting and grading. Items are in J's order: by their first atoms, then by their second, and so on.

cocurrent 'jfirecore'

NB. The number of distinct elements in y, and the place of each element among them.
ranks=: {{
'values counts inverse'=. 1 2 3 { jf_unique call (,0) ; (<0) ; (,0) ; {. y
TEMPORARIES=: TEMPORARIES , values , inverse
(af_get_elements ask {. values) ; inverse , }. y
}}

NB. The columns x of the table y.
columns=: {{ (af_lookup make ({. y) ; ({. put 00 + x) ; 0) , (1 { y) , # x }}

NB. One key for each row of the table y, in the rows' order. Unless the first column settles that, each round joins
NB. neighbouring columns into one.
keys=: {{
if. (typeof y) e. COMPLEX do. y=. (1 2 * }. y) as 2 join&((1 ,~ }. y)&as)&>/ (real ; imag) y end.
if. 1 = {: y do. y return. end.
first=. (,0) columns y
if. (1 { y) = af_get_elements ask af_set_unique make ({. first) ; 0 do. first return. end.
bound=. _
while. 1 < width=. {: y do.
  if. bound > 2 ^ 31 do. 'bound y'=. ranks y end.
  even=. 2 * i. >. -: width
  y=. (((width - 1) <. even + 1) columns y) add (even columns y) mul put bound
  bound=. *: bound
end.
y
}}

NB. The grades of y's cells of rank x, upwards if m.
grade=: {{
'axis y'=. x cells y
'count length width'=. axis thirds }. y
shape=. (axis + 1) {. }. y
if. 0 e. }. y do. shape reshape iota length return. end.
table=. (count , length) as keys ((count * length) , width) as y
shape shaped {: jf_sort_index 2 makes ({. table) ; 0 ; m
}}

sort=: {{
'axis y'=. x cells y
'count length width'=. axis thirds }. y
if. 0 e. }. y do. y
elseif. (width = 1) > (typeof y) e. COMPLEX do. (}. y) shaped af_sort make ({. (count , length) as y) ; 0 ; m
else.
  order=. (2 m grade (count , length , width) as y) add (iota count) mul put length
  (}. y) shaped af_lookup make ({. ((count * length) , width) as y) ; ({. ravel order) ; 1
end.
}}

gradeup=: 1 grade
gradedown=: 0 grade
sortup=: 1 sort
sortdown=: 0 sort
