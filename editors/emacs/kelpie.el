;;; kelpie.el --- Check buffers against kelpie's rules with Eglot  -*- lexical-binding: t -*-

;; Package-Requires: ((emacs "30.1"))

;;; Commentary:

;; M-x kelpie starts the server for the current project and major mode.  Eglot
;; runs one server for a buffer, so kelpie takes the place of any other there.
;; "Fix with an agent" puts its prompt on the kill ring.

;;; Code:

(require 'eglot)

(defcustom kelpie-command '("kelpie" "lsp")
  "The program and arguments that start kelpie's language server."
  :type '(repeat string)
  :group 'eglot)

(defclass kelpie-server (eglot-lsp-server) ()
  :documentation "A connection to kelpie's language server.")

(cl-defmethod eglot-execute :around ((server kelpie-server) action)
  "Save, copy the prompt of ACTION, and pass ACTION on if SERVER starts an agent."
  (let* ((inner (plist-get action :command))
         (command (if (stringp inner) action inner))
         (arguments (plist-get command :arguments)))
    (if (not (equal (plist-get command :command) "kelpie.fixWithAgent"))
        (cl-call-next-method)
      ;; An agent reads the file from disk, and saving may change it.
      (when (plist-get (elt arguments 0) :about)
        (save-buffer))
      (let ((request (eglot--request server :workspace/executeCommand
                                     `(:command "kelpie.writePrompt" :arguments ,arguments)
                                     :timeout 90)))
        (kill-new (plist-get request :prompt))
        (message "kelpie: the prompt is on the kill ring")
        (when (eq (plist-get request :startsAgent) t)
          (cl-call-next-method))))))

;;;###autoload
(defun kelpie ()
  "Check this project's buffers of the current major mode with kelpie."
  (interactive)
  (let ((eglot-server-programs `((,major-mode kelpie-server ,@kelpie-command))))
    (call-interactively #'eglot)))

(provide 'kelpie)
;;; kelpie.el ends here
