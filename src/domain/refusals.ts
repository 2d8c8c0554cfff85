// How programs say that the sandbox or the system forbade them something.
export const SANDBOX_REFUSAL = /Read-only file system|\bEROFS\b|^bwrap: /i
export const PERMISSION_REFUSAL = /[Pp]ermission denied|\bEACCES\b|\bEPERM\b|[Oo]peration not permitted/

export const isRefusal = (text: string): boolean => SANDBOX_REFUSAL.test(text) || PERMISSION_REFUSAL.test(text)
