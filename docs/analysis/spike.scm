;; Much live data for a moment, and then a tenth of it for a long time.
(define count-up (n rest)
  (if (= n 0) rest (count-up (- n 1) (cons n rest))))

(define litter (n)
  (while (> n 0)
    (begin (cons n n) (set n (- n 1)))))

(length (count-up 200000 '()))

(let ([kept (count-up 20000 '())])
  (begin (litter 20000000) (length kept)))
