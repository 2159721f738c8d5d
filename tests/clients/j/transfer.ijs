NB. Nouns keep their shape, rank, type and values on the way to a device and back.

'y' agrees {{ < anything anyshape i. 8 }} 'A Y'
'y' agrees {{ < anynumber anyshape i. 6 }} 'Af Y'
'y' agrees {{ < anynumber anyshape i. 6 }} 'Ad Y'
'y' agrees {{ < integer anyshape i. 6 }} 'As Y'

kept=: (-: *. =&(3!:0)) JR@A
holds '*./ kept&> 1 ; 7 ; 0.5 ; 1j2 ; ''a'' ; (,1) ; (1 1 $ 7) ; (1 1 1 1 1 $ 0.5) ; a. ; '''' ; (0 3 $ 0.5) ; i. 2 0 4'
holds '*./ kept&> 9223372036854775807 ; _9223372036854775808 _1 ; _ ; _ __ 1e_310'
holds '1 0 -: 128!:5 JR A _. 1'
holds 'kept 5 }. i. 300000'
holds '(,:~ i. 5) -: JR (A 6 c. i. 5) , A 7 c. i. 5'
holds '(f32 , c32 , f64 , s32 , u8 , b8) -: dtype"0 (AfM 1) , (AfM 1j1) , (AdM 1) , (AsM 1) , (AM ''a'') , AM 0 1'

NB. Each of the library's types comes back.
holds '*./ (0 1 1 -: JR@(A&0 1 1))"0 (i. 14) -. u8'
holds '(65 66 { a.) -: JR u8 A 65 66'
holds '(2 ^ 64) -: JR af_constant_ulong _1 ; 1 ; 1'
holds '0 1 1 -: JR af_create_array (0 1 7 { a.) ; 1 ; 3 ; b8'
'cannot hold' fails 'As 1.5'
'cannot hold' fails 'As 1 , 2 ^ 31'
'cannot hold' fails 'u8 A _1 5'
'not an element type' fails '99 A 1 2'

NB. No copy transposes: the library sees the reversed shape.
holds '(4 ; 3 ; 2 ; 1) -: af_get_dims AM i. 2 3 4'
holds '2 3 4 1 1 5 -: shape AM i. 2 3 4 1 1 5'

NB. An array does not change with the noun that it came from.
source=: 0.5 + i. 1000
copies=: (AM , AfM , AdM) source
source=: 0 (0)} source
holds '0.5 0.5 0.5 -: {."1 J copies'

NB. A result is a noun of its own.
one=: JR A 7
holds '7 8 -: one , JR A 8'

'y' agrees {{ < (boolean s) * anynumber s=. anyshape 1 2 3 5 }} 'A $. y'
'y' agrees {{ < anynumber anyshape 1 2 3 5 }} 'dense sparseM Y'
holds '*./ kept@$.&> 0 1 0 ; (2 2 $ 0 5) ; 0 0.5 ; (1 1 1 $ 1j1) ; 3 3 $ 0.0'
holds 'kept (2 ; 0) $. $. i. 2 3'
holds 'kept 5 6 (0 0 ; 999999 999999)} 1 $. 1000000 1000000 ; 0 1 ; 00'
holds '($. 0 2.5) -: JR Af $. 0 2.5'
'sparse element' fails 'A 1 $. 3 3 ; 0 1 ; 5'
'rank 1 or 2' fails '2 mul $. i. 2 2 2'

free ''
'boxed' fails 'A 1 ; 2'
'rational' fails 'A 1r2'
'unicode' fails 'A u: 300 301'
'not a live handle' fails 'A 5x'
'not a live handle' fails 'J 5x'
'domain error' fails 'J 10 ^ 30x'
'handle is needed' fails 'J 5'
'handle is needed' fails 'R <5x'
'one handle' fails 'A 1 2x'
R stale=: A i. 3
{{ 'not a live handle' fails y , ' stale' }}&> 'J' ; 'R' ; 'JR' ; 'shape' ; 'sum' ; '1 add' ; 'hold' ; 'eval' ; 'af_sin'
