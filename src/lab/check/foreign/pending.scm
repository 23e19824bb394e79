(check-expect (sum '(1 2 (3 4) 5 6 7 8 9 10)) 55)
(define step () (sum (range 10)))
