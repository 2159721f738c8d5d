NB. The verbs that select, rearrange and order items agree with J's primitives.

one=: {{ < anything anyshape i. 7 }}
ranked=: {{ (pick _1 0 1 2 3 _) ; anything 2 * anyshape i. 6 }}
counted=: {{ (pick (integer '') ; _4 + ? 9 #~ 1 + ? 3) ; anything anyshape i. 7 }}

'i. y' agrees {{ < _3 + ? 7 #~ ? 6 }} 'iota y'
', y' agrees one 'ravel Y'
'|. y' agrees one 'reverse Y'
'|: y' agrees one 'transpose Y'
'x |: y' agrees {{ ((? 2) * - # s) (+ ; (anything s)"_) (? 1 + # s) ? # s=. anyshape i. 7 }} 'x transpose Y'
'x $ y' agrees {{ (anyshape i. 4) ; anything anyshape i. 4 }} 'x reshape Y'
'{. y' agrees one 'head Y'
'}. y' agrees one 'behead Y'
'x {. y' agrees counted 'x head Y'
'x }. y' agrees counted 'x behead Y'
'x |. y' agrees {{ (integer ? 3) ; anything anyshape 1 2 3 5 6 }} 'x rotate Y'
'x , y' agrees {{ anynumber@anyshape&.> 2 # < i. 6 }} 'X append Y'
'x , y' agrees {{ bytes@anyshape&.> 2 # < i. 4 }} 'X append Y'

NB. Indices of y's items, of which a few are out of range.
index=: {{ (- limit) + ? (anyshape i. 4) $ 1 >. 2 * limit=. (# y) + 0 = ? 8 }}
'x { y' agrees {{ (index ; ]) anything anyshape i. 6 }} 'X from Y'
'x # y' agrees {{ (pick (boolean # y) ; (? 4) ; ? (# y) $ 4) ; y=. anything anyshape i. 6 }} 'X copy Y'
'I. y' agrees {{ < | 'boolean integer' noun anyshape 0 1 }} 'indices Y'
'x} y' agrees {{ (boolean s) ; anynumber 2 , s=. anyshape 1 2 5 }} 'X merge (AM 0 { y) , AM 1 { y'

amendment=: {{
y=. anynumber anyshape 1 2 3 5
at=: , index y
(anynumber (? 1 + # s) }. s=. (# at) , }. $ y) ; y
}}
'x at} y' agrees amendment 'X at amend Y'
holds '0 9 2 9 -: J 9 (AM 1 3) amendM i. 4'
holds '7 8 9 6 -: J (2 2 $ 6 7 8 9) (2 2 $ 3 0 1 2) amendM i. 4'
holds '0 1 2 -: J old [ 5 (1) amendM old=: AM i. 3'

'/:~"x y' agrees ranked 'x sortup Y'
'\:~"x y' agrees ranked 'x sortdown Y'
'/: y' agrees {{ < anything 3 * anyshape 1 2 3 }} 'gradeup Y'
'\:"x y' agrees {{ (pick 1 2 _) ; anything 2 * anyshape 1 2 3 5 }} 'x gradedown Y'
wide=: 1 (<5 ; 999)} 9 1000 $ 0
holds '(\: wide) -: JR gradedown wide'

holds '(2 3 ; 1) -: ($ ; *./@,@(0&<: *. <&1)) JR random 2 3'
free ''
'index error: the index 3 is outside 3 items' fails '0 3 from 1 2 3'
'index error' fails '0 (_4) amend 1 2 3'
'cannot hold' fails '0.5 from 1 2 3'
'length error' fails '1 2 3 (0 1) amend 1 2 3'
'length error' fails '1 0 copy 1 2 3'
'negative' fails '_1 reshape 1'
'negative' fails 'indices 1 _1'
'limit error' fails 'iota 1e10 1e10'
'limit error' fails '1e30 head 1 2'
huge=: iota 1e6 1e6
'out of memory' fails 'eval huge'
'error' fails 'J huge'
