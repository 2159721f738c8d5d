NB. Nouns go to the device, are computed with there, and come back.

load 'math/jfire'
coinsert 'jfire'

a=: A i. 2 3                     NB. A handle to an array on the device.
b=: 100 200 add a                NB. As 100 200 + i. 2 3. Nouns and handles mix.
assert 303 305 307 -: JR sum b   NB. As +/, brought back and released.
assert 303 612 -: JR 1 sum b     NB. As +/"1.
R a , b

NB. Every type keeps its shape and rank.
assert (1 1 $ 2j3) -: JR A 1 1 $ 2j3
assert 'abc' -: JR A 'abc'
assert (i. 6 # 2) -: JR A i. 6 # 2

NB. Af rounds to single precision.
assert 0.1 ~: JR Af 0.1
assert 0.5 = JR Af 0.5

NB. A fault is a J error, with its cause.
message=: {{ 13!:12 '' }}
assert 'the shapes 2 and 3 do not agree' +./@E. 1 2 (add :: (message@])) 1 2 3
