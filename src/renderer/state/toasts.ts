import { shallowReactive } from 'vue'
import { failureOf } from '../bridge/client'

export interface ToastButton {
  label: string
  run(): unknown
}

export interface Toast {
  id: number
  message: string
  error: boolean
  buttons: ToastButton[]
}

const MAX_CONFIRMATIONS = 3
const CONFIRMATION_MILLISECONDS = 5000
/** A confirmation with a button stays longer, to leave time to press it. */
const WITH_BUTTON_MILLISECONDS = 15_000
let lastId = 0

export const toasts = shallowReactive<Toast[]>([])

export function dismiss(entry: Toast | undefined): void {
  if (entry && toasts.includes(entry)) toasts.splice(toasts.indexOf(entry), 1)
}

/** Confirms for a few seconds that something was done. Pressing one of its buttons dismisses the toast. */
export function toast(message: string, ...buttons: ToastButton[]): Toast {
  const entry = { id: ++lastId, message, error: false, buttons }
  toasts.push(entry)
  const confirmations = toasts.filter(({ error }) => !error)
  if (confirmations.length > MAX_CONFIRMATIONS) dismiss(confirmations[0])
  setTimeout(() => dismiss(entry), buttons.length > 0 ? WITH_BUTTON_MILLISECONDS : CONFIRMATION_MILLISECONDS)
  return entry
}

/**
 * Says what went wrong. The toast stays until it is dismissed, however many follow, and replaces any that says the
 * same.
 */
export function toastFailure(message: string, ...buttons: ToastButton[]): void {
  dismiss(toasts.find((entry) => entry.message === message))
  toasts.push({ id: ++lastId, message, error: true, buttons })
}

/** Shows anything that was thrown, unless it is a cancel. */
export function toastError(error: unknown): void {
  const { code, message } = failureOf(error)
  if (code !== 'cancelled') toastFailure(message)
}
