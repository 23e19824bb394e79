;; Each version of the queue outlives a collection, and there are more than are all recorded.
(val queue (list3 1 2 3))
(val n 0)
(while (< n 220) (begin (set queue (append (cdr queue) (list1 n))) (set n (+ n 1))))
