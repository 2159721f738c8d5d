NB. Scalar verbs, reductions and scans agree with J's primitives.

NB. Two nouns from the verb u. Mostly the shape of one begins with the other's.
pair=: {{
shape=. anyshape i. 7 [ y
other=. (? 1 + # shape) {. shape
if. 0 = ? 8 do. other=. anyshape 1 2 end.
(? 2) |. u&.> shape ; other
}}
one=: {{ < u anyshape i. 7 [ y }}
nonzero=: (+ 0&=)@anynumber
positive=: 0.1 + |@anyreal
fraction=: 0.1 * integer

'x + y' agrees (anynumber pair) 'X add Y'
'x - y' agrees (anynumber pair) 'X sub Y'
'x * y' agrees (anynumber pair) 'X mul Y'
'x % y' agrees (nonzero pair) 'X div Y'
'x ^ y' agrees (positive pair) 'X pow Y'
'x ^ y' agrees (integer pair) 'X pow Y'
'x | y' agrees (anyreal pair) 'X residue Y'
'x j. y' agrees (anyreal pair) 'X complex Y'
'x = y' agrees (anynumber pair) 'X eq Y'
'x = y' agrees (bytes pair) 'X eq Y'
'x ~: y' agrees (anynumber pair) 'X ne Y'
'x *. y' agrees (boolean pair) 'X and Y'
'x +. y' agrees (boolean pair) 'X or Y'
(;: '<. >. < <: > >:') {{ ('x ' , x , ' y') agrees (anyreal pair) 'X ' , y , ' Y' }}&> ;: 'min max lt le gt ge'

(;: '- -. | * +') {{ (x , ' y') agrees (anynumber one) y , ' Y' }}&> ;: 'negate not magnitude signum conjugate'
'9 o. y' agrees (anynumber one) 'real Y'
'11 o. y' agrees (anynumber one) 'imag Y'
'<. y' agrees (anyreal one) 'floor Y'
'>. y' agrees (anyreal one) 'ceiling Y'
'^ y' agrees (anynumber one) 'exp Y'
'%: y' agrees (|@anyreal one) 'sqrt Y'
'^. y' agrees (positive one) 'log Y'
circle=: {{ ((": x) , ' o. y') agrees (fraction one) (> y) , ' Y' }}
1 2 3 _1 _2 _3 5 6 7 _5 _7 circle"0 ;: 'sin cos tan asin acos atan sinh cosh tanh asinh atanh'
'_6 o. y' agrees (>:@positive one) 'acosh Y'

ranked=: {{ (pick _2 _1 0 1 2 3 _) ; u anyshape i. 7 [ y }}
insert=: {{
(y , ' y') agrees (u one) x , ' Y'
('(' , y , ')"x y') agrees (u ranked) 'x ' , x , ' Y'
}}
'sum' anynumber insert '+/'
'product' (anynumber % 4:) insert '*/'
'minimum' anyreal insert '<./'
'maximum' anyreal insert '>./'
'all' boolean insert '*./'
'any' boolean insert '+./'
'mean' anynumber insert '(+/ % #)'
'sums' anynumber insert '+/\'
'products' (anynumber % 4:) insert '*/\'
'minima' anyreal insert '<./\'
'maxima' anyreal insert '>./\'

holds '6442450941 -: JR sum AsM 3 # 2147483647'
holds '9007199254740993 -:!.0 JR magnitude _9007199254740993'
holds '(f32 , c32 , f64) -: dtype"0 (0.5 mulM AfM 1 2) , (1j1 mulM AfM 1 2) , (AM 0.5) mulM AfM 1 2'
holds '12 15 18 21 -: J addM/ AM"1 i. 3 4'
free ''
'length error: the shapes 2 3 and 3 do not agree' fails '(i. 2 3) add 1 2 3'
'length error' fails '(,1) add 1 2 3'
'whole numbers' fails '0.5 sum 1 2'
'rank error' fails '1 1 sum 1 2'
