;; Two lists, built one after the other with garbage between their pairs: a heap to watch.
(define litter (n xs)
  (while (> n 0)
    (begin (cons xs xs) (set n (- n 1)))))

(define range (first last)
  (if (> first last)
      '()
      (let* ([rest (range (+ first 1) last)]
             [pair (cons first rest)])
        (begin (litter 2 pair) pair))))

(val units (range 1 7))
(val teens (range 11 17))
(litter 200 units)
