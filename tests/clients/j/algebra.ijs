NB. Products, division and determinants agree with J's primitives.

factors=: {{
inner=. anyshape 1
(anynumber (anyshape 0 1 2 4) , inner) ; anynumber (inner + 0 = ? 9) , anyshape 0 1 2 4
}}
'x +/ . * y' agrees factors 'X mp Y'
'x +/ . * y' agrees {{ (? 2) |. anynumber&.> '' ; 1 + anyshape 0 1 2 }} 'X mp Y'

NB. A table of full rank, or a list, with y rows.
divisor=: {{ if. ? 4 do. (100 * =/&i./ s) + anynumber s=. y , 1 + ? y else. 11 + anynumber y end. }}
'%. y' agrees {{ < divisor 1 + ? 4 }} 'mdiv Y'
'%. y' agrees {{ < (100 * = i. 3) +"2 anynumber (1 + anyshape 0 1 3) , 3 3 }} 'mdiv Y'
'x %. y' agrees {{ (anynumber rows , 1 + anyshape 0 1 2) ; divisor rows=. 1 + ? 5 }} 'X mdiv Y'
'-/ . * y' agrees {{ < anynumber (1 + anyshape 0 1 3) , 2 # 1 + ? 4 }} 'det Y'
holds '0.25 2 -: (JR mdiv 4) , JR 8 mdiv 4'
holds '9007199254740993 -:!.0 JR 9007199254740992 1 mp 1 1'

table=: boolean * floating
'x +/ . * y' agrees {{ (table 5 4) ; floating 4 , anyshape 0 1 }} '($. x) mp Y'
'x +/ . * y' agrees {{ (floating (anyshape 0 1) , 5) ; table 5 4 }} 'X mp $. y'
'x +/ . * y' agrees {{ (table 5 4) ; table 4 3 }} 'x mp&$. y'
'x + y' agrees {{ (table 5 4) ; table 5 4 }} '($. x) add sparseM Y'
'x * y' agrees {{ (floating pick '' ; 5) ; table 5 4 }} 'X mul $. y'
'|: y' agrees {{ < table 5 4 }} 'transpose $. y'
'x +/ . * y' agrees {{ (floating (anyshape 0 1) , 5) ; table 5 }} 'X mp $. y'
'x { y' agrees {{ (? (1 + anyshape 0 1 2) $ 5) ; table pick 5 ; 5 4 }} 'X from $. y'
'x %. y' agrees {{ (floating 4) ; (100 * = i. 4) + table 4 4 }} 'X mdiv $. y'

free ''
'length error' fails '(i. 2 3) mp i. 2 3'
'singular' fails 'mdiv 2 2 $ 1'
'length error' fails 'det i. 2 3'
'is sparse' fails 'sortup $. 0 1'
