;;; kelpie.el --- Check buffers against kelpie's rules with Eglot  -*- lexical-binding: t -*-

;; Package-Requires: ((emacs "30.1"))

;;; Commentary:

;; M-x kelpie starts the server for the current project and major mode.  Eglot
;; runs one server for a buffer, so kelpie takes the place of any other there.
;; "Fix with an agent" puts its prompt on the kill ring.  The mode line says what
;; keeps a buffer from being checked, and how an agent's task stands.

;;; Code:

(require 'eglot)

(defcustom kelpie-command '("kelpie" "lsp")
  "The program and arguments that start kelpie's language server."
  :type '(repeat string)
  :group 'eglot)

(defclass kelpie-server (eglot-lsp-server)
  ((states :initform nil :documentation "An alist of each open file's state, by its true name.")
   (task :initform "" :documentation "The words of `kelpie task status --line'."))
  :documentation "A connection to kelpie's language server.")

(cl-defmethod eglot-initialization-options ((_server kelpie-server))
  "Ask for the status."
  '(:status t))

(cl-defmethod eglot-handle-notification
  ((server kelpie-server) (_method (eql kelpie/status)) &key uri state &allow-other-keys)
  "Keep in SERVER the STATE of the file at URI."
  (setf (alist-get (file-truename (eglot-uri-to-path uri)) (oref server states) nil nil #'equal) state)
  (force-mode-line-update t))

(cl-defmethod eglot-handle-notification
  ((server kelpie-server) (_method (eql kelpie/task)) &key line &allow-other-keys)
  "Keep in SERVER the LINE about an agent's task."
  (oset server task line)
  (force-mode-line-update t))

(defun kelpie-mode-line ()
  "Return what the mode line says of kelpie in this buffer, or nil."
  (when-let* ((server (and (eglot-managed-p) (eglot-current-server)))
              ((cl-typep server 'kelpie-server))
              (state (alist-get (expand-file-name buffer-file-truename) (oref server states) "" nil #'equal))
              (words (remove "" (list (pcase state
                                        ("checked" "")
                                        ("noRules" "no rules")
                                        ("awaitsTrust" "awaits trust")
                                        ("couldNotCheck" "could not check")
                                        (other other))
                                      (oref server task)))))
    (format " kelpie: %s " (string-join words ", "))))

(add-to-list 'mode-line-misc-info '(:eval (kelpie-mode-line)))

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
  (when (eq major-mode 'fundamental-mode) ; which Eglot never manages
    (text-mode))
  (unless (cl-typep (eglot-current-server) 'kelpie-server)
    (let ((eglot-server-programs `((,major-mode kelpie-server ,@kelpie-command))))
      (call-interactively #'eglot))))

(provide 'kelpie)
;;; kelpie.el ends here
