NB. Verbs that make, select and rearrange the items of arrays.

cocurrent 'jfirecore'

ravel=: {{ (, */ }. y) as y }}
itemize=: {{ (listed }. y) as y }}

NB. The noun y as a list of integers; as a shape.
list=: {{ if. 1 < # $ y do. RANK fail 'a list is needed, not a noun of shape ' , ": $ y else. , whole y end. }}
lengths=: {{
if. +./ 0 > y=. list y do. DOMAIN fail 'the shape ' , (": y) , ' has a negative length' end.
if. (2 ^ 62) < */ y -. 0 do. LIMIT fail 'the shape ' , (": y) , ' has too many atoms' end.
y
}}

NB. The list x, with an entry for each of the leading axes of y, and y; an atom gets as many axes.
leading=: {{
x=. list x
if. 1 = # y do. y=. ((# x) # 1) as y end.
if. x >:&# y do. LENGTH fail (": # x) , ' axes are given for an array of rank ' , ": <: # y end.
x ; y
}}

flip=: {{ if. 0 e. }. y do. y else. (}. y) shaped af_flip make x lanes y end. }}
reverse=: {{ if. 1 = # y do. y else. 0 flip y end. }}

iota=: {{
shape=. lengths | y=. list y
result=. (af_iota make 4 ; (dims shape) ; 1 ; (,1) ; s64) , shape
for_axis. I. y < 0 do. result=. axis flip result end.
result
}}

random=: {{ (af_randu make 4 ; (dims y) ; f64) , y=. lengths y }}

NB. x is an axis, the first position to take on it, and how many.
slice=: {{
'axis start count'=. x
if. count = axis { }. y do. y return. end.
if. 0 e. shape=. count axis} }. y do. shape 0 filled y return. end.
'handle dim'=. axis lanes y
shape shaped af_index make handle ; 4 ; , (start , (start + count - 1) , 1) dim} 4 3 $ 1 1 0
}}

NB. x and then y along the axis m.
join=: {{
'x y'=. x alike y
shape=. (x +&((m + 1)&{) y) m} }. y
if. 0 e. shape do. shape 0 filled y
elseif. 0 e. }. x do. y
elseif. 0 e. }. y do. x
else. shape shaped af_join make (|. m lanes x) , {. m lanes y end.
}}

reshape=: {{
shape=. lengths (list x) , 2 }. y
if. 0 e. shape do. shape 0 filled y return. end.
if. 0 e. }. y do. LENGTH fail 'there are no items to repeat' end.
if. shape =&(*/) }. y do. shape as y return. end.
times=. >. shape %&(*/) }. y
if. times >: 2 ^ 32 do. LIMIT fail 'the items would be repeated ' , (": times) , ' times' end.
repeated=. (af_tile make ({. ravel y) ; times ; 1 ; 1 ; 1) , times * */ }. y
shape as (0 0 , */ shape) slice repeated
}}

take=: {{
'x y'=. x leading y
for_count. x do.
  axis=. count_index
  kept=. (| count) <. length=. axis { }. y
  y=. (axis , ((count < 0) * length - kept) , kept) slice y
  if. kept < | count do.
    fill=. (lengths ((| count) - kept) axis} }. y) (32 * u8 = typeof y) filled y
    if. count < 0 do. y=. fill axis join y else. y=. y axis join fill end.
  end.
end.
y
}}

drop=: {{
'x y'=. x leading y
for_count. x do.
  kept=. 0 >. (count_index { }. y) - | count
  y=. (count_index , (0 >. count) , kept) slice y
end.
y
}}

head=: {{ (2 }. y) as 1 take y }} : take
behead=: 1&drop : drop

rotate=: {{
if. (1 = # y) *. 1 >: # list x do. y return. end.
'x y'=. x leading y
if. 0 e. }. y do. y return. end.
for_count. x do.
  'handle dim'=. count_index lanes y
  distance=. (count_index { }. y) | - count
  if. distance >: 2 ^ 31 do. LIMIT fail 'the rotation is by 2^31 items or more' end.
  y=. (}. y) shaped af_shift make handle ; <"0 distance * dim = i. 4
end.
y
}}

append=: {{
if. 1 = # x do. x=. (1 , 2 }. y) reshape x end.
if. 1 = # y do. y=. (1 , 2 }. x) reshape y end.
shapes=. (1 - x >.&# y)&({.!.1)@}.&> x ; y
padded=. ({."1 shapes) ,"0 1 }. >./ shapes
0 join&>/ (<"1 padded) take&.> (<"1 shapes) as&.> x alike y
}}

NB. The axes of y in the order x.
permute=: {{
rank=. # shape=. }. y
if. x -: i. rank do. y
elseif. rank = 2 do. (af_transpose make ({. y) ; 0) , |. shape
elseif. rank <: 4 do. (af_reorder make ({. y) ; <"0 (|. (rank - 1) - x) , rank }. i. 4) , x { shape
else. NB. Each axis in turn goes to the end.
  order=. i. rank
  for_axis. x do.
    moved=. af_transpose make ({. (order i. axis) lanes y) , <0
    y=. ((order=. (order -. axis) , axis) { shape) shaped moved
  end.
  y
end.
}}

transpose=: {{
(|. i. <: # y) permute y
:
axes=. i. <: # y
if. -. *./ (x=. list x) e. axes , _1 - axes do. INDEX fail (": x) , ' are not axes of rank ' , ": # axes end.
if. -. *./ ~: x=. x { axes do. INDEX fail 'an axis is named twice' end.
((axes -. x) , x) permute y
}}

NB. The handle of the indices y as a list of places among x items.
places=: {{
y=. ravel s64 convert y
if. 0 e. }. y do. {. y return. end.
low=. af_min_all overall y
high=. af_max_all overall y
if. (low < - x) +. high >: x do.
  INDEX fail 'the index ' , (": <. (high >: x) { low , high) , ' is outside ' , (": x) , ' items'
end.
if. low < 0 do. y=. (y add put x) (y lt put 0) where y end.
{. y
}}

from=: {{
chosen=. (1 { y=. itemize y) places x
if. 0 e. shape=. (}. x) , 2 }. y do. shape 0 filled y return. end.
'handle dim'=. 0 lanes y
found=. af_lookup make handle ; chosen ; dim
if. -. issparse y do. shape shaped found
elseif. 2 < # y do. found , shape
else. shape shaped af_sparse_to_dense make found end.
}}

NB. x is the new values and their indices, as the user gave them.
amended=: {{
if. (1 , 2) -.@-: (0 < L. x) , # x do. DOMAIN fail 'values and indices are needed' end.
indices=. operand 1 {:: x
'values y'=. (y beside 0 {:: x) alike operand y
chosen=. (count=. {. listed }. y) places indices
selection=. (}. indices) , 2 }. y
if. (}. values) -.@-: (- (# selection) <. <: # values) {. selection do.
  LENGTH fail 'values of shape ' , (": }. values) , ' do not end the shape ' , ": selection
end.
if. 0 e. selection do. y return. end.
size=. */ 2 }. y
if. 1 < # values do. values=. ((*/ }. indices) , size) reshape ravel values end.
NB. Two af_index_t: the span, and an array.
indexers=. (_3 ic 2 fc 1 1 0) , 1 , chosen , 0 0 0
(}. y) shaped af_assign_gen make ({. (count , size) as y) ; 2 ; indexers ; {. values
}}

NB. y is two arguments, as the user gave them.
merge=: {{
if. (,2) -.@-: $ y do. LENGTH fail 'two choices are needed' end.
'no yes'=. y
(no beside yes) (b8 convert operand x) where yes beside no
}}

indices=: {{
if. 2 < # y do. RANK fail 'a list is needed, not an array of shape ' , ": }. y end.
if. 0 e. }. y do. iota 0 return. end.
if. b8 = typeof y do. (, af_get_elements&ask) jf_where make {. y return. end.
if. 0 > af_min_all overall y=. itemize s64 convert y do. DOMAIN fail 'a count is negative' end.
if. 0 = total=. whole af_sum_all overall y do. iota 0 return. end.
(jf_searchsorted make ({. 1 sums y) ; ({. iota total) ; 1) , total
}}

copy=: {{
if. 1 = # y do. y=. (listed }. x) reshape y end.
if. 1 = # x do. x=. (1 { y) reshape x end.
if. x ~:&(1&{) y do. LENGTH fail (": 1 { x) , ' counts are given for ' , (": 1 { y) , ' items' end.
(indices x) from y
}}
