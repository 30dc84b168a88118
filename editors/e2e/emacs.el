;;; emacs.el --- Work on orders.py through Eglot  -*- lexical-binding: t -*-

(require 'kelpie)

(defun await (what holds)
  "Wait until HOLDS gives non-nil, or fail for want of WHAT."
  (let ((deadline (+ (float-time) 60)))
    (while (not (funcall holds))
      (when (> (float-time) deadline)
        (error "Never saw %s" what))
      (accept-process-output nil 0.05))))

(defun choose (title)
  "Carry out the code action at point whose title begins with TITLE."
  (eglot-execute (eglot-current-server)
                 (seq-find (lambda (action) (string-prefix-p title (plist-get action :title)))
                           (eglot-code-actions (point)))))

(find-file "orders.py")
(kelpie)
(await "the server" #'eglot-managed-p)
(flymake-start)
(await "the diagnostic" #'flymake-diagnostics)

(let ((found (car (flymake-diagnostics))))
  (cl-assert (string-search "Log instead of printing." (flymake-diagnostic-text found)))
  (goto-char (flymake-diagnostic-beg found))
  (cl-assert (looking-at-p "print(")))

(save-excursion (goto-char (point-max)) (insert "# unsaved\n"))
(choose "Fix no-print with an agent")
(cl-assert (not (buffer-modified-p)))
(write-region (current-kill 0) nil "../prompt.txt")

(choose "Fix no-print:")
(save-buffer)
(await "a clean buffer" (lambda () (flymake-start) (null (flymake-diagnostics))))
(eglot-shutdown (eglot-current-server))

(find-file "NOTES")
(insert "An add-on.")
(kelpie)
(await "the server for plain text" #'eglot-managed-p)
(await "a rule on plain text" (lambda () (flymake-start) (flymake-diagnostics)))
(cl-assert (string-search "Call it a plugin." (flymake-diagnostic-text (car (flymake-diagnostics)))))

(call-process "kelpie" nil nil nil "task" "pause")
(find-file "OTHER")
(kelpie)
(await "the mode line" (lambda () (equal (kelpie-mode-line) " kelpie: no rules, paused ")))
(eglot-shutdown (eglot-current-server))
