;; A queue of constant length, as two lists. Nothing dies young: each pair waits for its turn.
(define count-up (n rest)
  (if (= n 0) rest (count-up (- n 1) (cons n rest))))

(define rotate (turns front back)
  (cond [(= turns 0) (+ (length front) (length back))]
        [(null? front) (rotate turns (reverse back) '())]
        [#t (rotate (- turns 1) (cdr front) (cons (car front) back))]))

(rotate 10000000 (count-up 50000 '()) '())
