"""`learned`: a small network that values what each move leads to, taught by self-play.

It is temporal-difference learning of afterstates, as in Tesauro's TD-Gammon. The first layer is
sparse and updated from the fields that a move has changed, as in the NNUE of chess programs.
"""
