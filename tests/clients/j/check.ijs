NB. What the J tests share. They work in the base locale, with the addon's names on its path.

coinsert 'jfire'
9!:1 ] 20270104
FAILURES=: 0

pick=: {{ y {::~ ? # y }}

NB. A shape whose rank is one of y. One in ten may be empty.
anyshape=: {{ (0 < ? 10) + ? (pick y) # 3 }}

boolean=: {{ 1 = ? y $ 2 }}
integer=: {{ _9 + ? y $ 19 }}
floating=: {{ 0.25 * _20 + ? y $ 41 }}
imaginary=: floating j. floating
bytes=: {{ 'abc' {~ ? y $ 3 }}

NB. A noun of the shape y, made by one of the verbs named in x.
noun=: {{ (pick ;: x)~ y }}
anyreal=: 'boolean integer floating'&noun
anynumber=: 'boolean integer floating imaginary'&noun
anything=: 'boolean integer floating imaginary bytes'&noun

close=: {{
if. x -: y do. 1
elseif. (x -:&$ y) *: x +:&(2 32 e.~ 3!:0) y do. 0
else. *./ , (x = y) +. (| x - y) <: 1e_9 * 1 + | y end.
}}

report=: {{ echo 'FAILED: ' , x , LF , 5!:5 <,'y' [ FAILURES=: FAILURES + 1 }}

NB. The boxed value of the sentence y, or the number of its error. x is the sentence's x and y.
outcome=: {{
sentence=. y
'x y'=. _2 {. x
try. < $.^:_1 ". sentence catch. 13!:11 '' end.
}}

NB. The sentence x, which gives a handle, agrees with the plain J in m on arguments from the verb v: both fail, or both
NB. give one value. It is tried on arrays and on nouns, and must leave no buffer in use.
agrees=: 2 : 0
before=. inuse free ''
passed=. 0
for_trial. i. 150 do.
  given=. v ''
  expected=. given outcome m
  actual=. given outcome 'JR ' , y rplc 'X';(pick 'x';'(AM x)') ; 'Y';pick 'y';'(AM y)'
  free ''
  passed=. passed + L. expected
  if. expected ~:&L. actual do. same=. 0 elseif. L. actual do. same=. actual close&> expected else. same=. 1 end.
  if. -. same do. (y , ' against ' , m , LF , 13!:12 '') report given ,&< expected ,&< actual return. end.
end.
if. passed < 40 do. (m , ' seldom has a value') report passed end.
if. before ~: inuse '' do. (y , ' leaks') report inuse '' end.
EMPTY
)

inuse=: {{ 3 {:: af_device_mem_info '' }}

NB. The sentence y is true.
holds=: {{ try. if. 1 -.@-: ". y do. y report 0 end. catch. (y , LF , 13!:12 '') report 0 end. EMPTY }}

NB. The sentence y fails with a message that contains x, and leaves no buffer in use.
fails=: {{
before=. inuse ''
try. y report ". y catch. if. -. x +./@E. 13!:12 '' do. (y , LF , 13!:12 '') report 0 end. end.
if. before ~: inuse '' do. (y , ' leaks') report inuse '' end.
EMPTY
}}
