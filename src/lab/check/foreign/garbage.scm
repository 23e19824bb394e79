(val join cons)
(val junk 0)
(define step ()
  (begin (set junk (join (join (join 1 2) (join 3 4)) (join (join 5 6) (join 7 8)))) 1))
