; Backtracking in the list monad, and state passed through closures.
(define unit (x) (list1 x))
(define each (xs f) (foldr (lambda (x rest) (append (f x) rest)) '() xs))
(define range (m n) (if (> m n) '() (cons m (range (+ m 1) n))))
(define ways (amount coins)
  (cond [(= amount 0) (unit '())]
        [(null? coins) '()]
        [#t (each (range 0 (/ amount (car coins)))
                  (lambda (n) (map ((curry cons) n) (ways (- amount (* n (car coins))) (cdr coins)))))]))
(define yield (x) (lambda (state) (cons x state)))
(define after (m f) (lambda (state) (let ([r (m state)]) ((f (car r)) (cdr r)))))
(define tick (n) (lambda (state) (cons state (+ state n))))
(define traverse (f xs)
  (if (null? xs)
      (yield '())
      (after (f (car xs)) (lambda (y) (after (traverse f (cdr xs)) (o yield ((curry cons) y)))))))
(define work () (cdr ((traverse ((curry traverse) tick) (ways 100 '(50 25 10 5 1))) 0)))
