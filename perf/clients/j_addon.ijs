NB. Times the J addon beside J's own primitives, and prints Markdown tables. The addon must be loaded.
NB.
NB. The environment's FILTER, if set, is a regular expression that picks the cases.

require 'regex'
coinsert 'jfire'
9!:1 ] 1
{{ 0 T. '' }}^:(<: {. 8 T. '') ''

wanted=: {{ if. 2 > # filter=. ": 2!:5 'FILTER' do. 1 else. filter rxin y end. }}

NB. The median seconds of the sentence y, over at least 3 samples and 0.2 s, after a pause in which threads go to sleep.
seconds=: {{
6!:3 ] 0.15
repeats=. >. 1e_3 % 1e_7 >. 6!:2 y
times=. i. 0
while. (3 > # times) +. 0.2 > repeats * +/ times do. times=. times , repeats 6!:2 y end.
(<. -: # times) { /:~ times
}}

figure=: {{ ": (10 ^ _2 + <. 10 ^. y) ([ * <.@(0.5&+)@%~) y }}
ratio=: {{ (figure x % y) , 'x' }}
row=: {{ echo '|' , ; (' '&,)@(,&' |')&.> y }}
heading=: {{ row (# y) # <'---' [ row y [ echo '' }}

check=: {{ 'the results differ' assert (x -:&$ y) *. *./ , (| x - y) <: m * 1e_300 + >./ , | y }}

NB. x is the name, the sentences that make the nouns p and q, and the type on the device. y is J's verb and the addon's.
case=: {{
'name first second type'=. x
if. -. wanted name do. EMPTY return. end.
'theirs ours'=. y
p=: ". first
q=: ". second
primitive=: 4 : theirs
verb=: (4 : ours) scoped
send=: ('A' , type)~
'P Q'=: (send p) , send q
(JR P verb Q) (((type -: ,'f') { 1e_11 1e_4) check) p primitive q
own=. seconds 'p primitive q'
resident=. seconds 'R eval P verb Q'
R P , Q
whole=. seconds 'r [ R a , b [ r=. JR (a=. send p) verb b=. send q'
row name ; (figure&.> 1000 * own , resident) , (own ratio resident) ; (figure 1000 * whole) ; own ratio whole
}}

product=: 'x +/ . * y' ; 'x mpM y'
expression=: '(x * y) + (2.5 * x) - 1 + y * y' ; '(x mulM y) addM (2.5 mulM x) subM 1 addM y mulM y'
gaussian=: 'x * ^ - y * y' ; 'x mulM expM negateM y mulM y'
total=: '+/ y' ; 'sumM y'
order=: '/:~ y' ; 'sortupM y'

echo (9!:14 '') , LF , af_info_string 0
heading 'Case' ; 'J, ms' ; 'Resident, ms' ; 'Gain' ; 'With transfers, ms' ; 'Gain'
('Product, 2000 2000' ; '2000 2000 ?@$ 0' ; '2000 2000 ?@$ 0' ; '') case product
('Product, 2000 2000, as f32' ; '2000 2000 ?@$ 0' ; '2000 2000 ?@$ 0' ; ,'f') case product
('Product, 1000 1000 integers' ; '1000 1000 ?@$ 1000' ; '1000 1000 ?@$ 1000' ; '') case product
('Product, 1000 1000 complex' ; 'j./ 2 1000 1000 ?@$ 0' ; 'j./ 2 1000 1000 ?@$ 0' ; '') case product
('Product, 100 100' ; '100 100 ?@$ 0' ; '100 100 ?@$ 0' ; '') case product
('Product, 4000 4000 by a list' ; '4000 4000 ?@$ 0' ; '4000 ?@$ 0' ; '') case product
('Division, 1000 1000' ; '1000 ?@$ 0' ; '(100 * = i. 1000) + 1000 1000 ?@$ 0' ; '') case 'x %. y' ; 'x mdivM y'
('Expression, 1e7' ; '1e7 ?@$ 0' ; '1e7 ?@$ 0' ; '') case expression
('Expression, 1e5' ; '1e5 ?@$ 0' ; '1e5 ?@$ 0' ; '') case expression
('Expression, 1e3' ; '1e3 ?@$ 0' ; '1e3 ?@$ 0' ; '') case expression
('Expression, 1e7 integers' ; '1e7 ?@$ 99' ; '1e7 ?@$ 99' ; '') case expression
('Expression, 3e6 with 3e6 3' ; '3e6 ?@$ 0' ; '3e6 3 ?@$ 0' ; '') case expression
('Expression, rank 3 with rank 6' ; '(3 # 15) ?@$ 0' ; '(6 # 15) ?@$ 0' ; '') case expression
('Expression with an exponential, 1e7' ; '1e7 ?@$ 0' ; '1e7 ?@$ 0' ; '') case gaussian
('Sum, 3e7' ; '0' ; '3e7 ?@$ 0' ; '') case total
('Sum, 3e7 integers' ; '0' ; '3e7 ?@$ 99' ; '') case total
('Sum, 1e8 Booleans' ; '0' ; '1 = 1e8 ?@$ 2' ; '') case total
('Sum, 5000 5000' ; '0' ; '5000 5000 ?@$ 0' ; '') case total
('Sum of each row, 3e6 3' ; '0' ; '3e6 3 ?@$ 0' ; '') case '+/"1 y' ; '1 sumM y'
('Sum of prefixes, 1e7' ; '0' ; '1e7 ?@$ 0' ; '') case '+/\ y' ; 'sumsM y'
('Sort, 1e7' ; '0' ; '1e7 ?@$ 0' ; '') case order
('Sort, 1e7 integers below 1e15' ; '0' ; '1e7 ?@$ 1e15' ; '') case order
('Sort, 1e7 integers below 1000' ; '0' ; '1e7 ?@$ 1000' ; '') case order
('Sort each row, 1e5 100' ; '0' ; '1e5 100 ?@$ 0' ; '') case '/:~"1 y' ; '1 sortupM y'
('Sort rows, 1e6 4' ; '0' ; '1e6 4 ?@$ 0' ; '') case order
('Sort rows, 1e6 4 integers below 30' ; '0' ; '1e6 4 ?@$ 30' ; '') case order
('Grade, 1e7' ; '0' ; '1e7 ?@$ 0' ; '') case '/: y' ; 'gradeupM y'
('From, 1e7 of 1e7' ; '1e7 ?@$ 1e7' ; '1e7 ?@$ 0' ; '') case 'x { y' ; 'x fromM y'
('Copy, half of 1e7' ; '1 = 1e7 ?@$ 2' ; '1e7 ?@$ 0' ; '') case 'x # y' ; 'x copyM y'
('Transpose, 3000 3000' ; '0' ; '3000 3000 ?@$ 0' ; '') case '|: y' ; 'transposeM y'

NB. x is a name and the verb that sends. y makes the noun.
transfer=: {{
'name verb'=. x
if. -. wanted name do. EMPTY return. end.
bytes=. (# , p) * (1 = 3!:0 p=: ". y) { 8 1
P=: verb~ p
(J P) (1e_7 check) p
buffer=: mema bytes
memcpy=. '''libc.so.6 memcpy n x x x'' cd ' , ": buffer , (15!:14 <,'p') , bytes
times=. seconds&> memcpy ; ('R ' , verb , ' p') ; 'memu p' ; 'J P'
row name ; figure&.> 1e_9 * bytes % times [ memf buffer [ R P
}}

heading 'Transfer, GB/s' ; '`memcpy`' ; 'To the device' ; 'J''s own copy' ; 'Back'
('Transfer, 1e7 floats' ; 'A') transfer '1e7 ?@$ 0'
('Transfer, 3000 3000 floats' ; 'A') transfer '3000 3000 ?@$ 0'
('Transfer, 1e7 floats as f32' ; 'Af') transfer '1e7 ?@$ 0'
('Transfer, 1e7 integers as s32' ; 'As') transfer '1e7 ?@$ 99'
('Transfer, 1e8 Booleans' ; 'A') transfer '1 = 1e8 ?@$ 2'
('Transfer, 1e6 floats' ; 'A') transfer '1e6 ?@$ 0'

p=: 100 ?@$ 0
P=: A p
heading 'Call, on 100 floats' ; 'µs'
call=: {{ if. wanted 'Call, ' , y do. row ('`' , y , '`') ; figure 1e6 * seconds y end. EMPTY }}
call&> 'p + p' ; 'R P add P' ; 'R eval P add P' ; 'R af_add P , P , 0' ; 'R A p' ; 'J P' ; 'JR sum P' ; 'JR 5 from P'
