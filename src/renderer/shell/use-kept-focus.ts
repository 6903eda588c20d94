import { useEventListener, useMutationObserver } from '@vueuse/core'

/**
 * Keeps the keyboard focus nearby when the focused control is removed or disabled. The browser would reset it to the
 * start of the page. This moves it to the nearest remaining ancestor instead, so that Tab reaches the neighbouring
 * controls.
 */
export function useKeptFocus(): void {
  /** The element that last had the focus, followed by its ancestors. */
  let focusPath: HTMLElement[] = []
  useEventListener('focusin', (event) => {
    focusPath = event.composedPath().filter((node) => node instanceof HTMLElement)
  })
  useEventListener('pointerdown', () => {
    if (document.activeElement !== focusPath[0]) focusPath = []
  })

  function recoverFocus(): void {
    const [focused, ...containers] = focusPath
    if (!focused) return
    const isGone = !focused.isConnected || focused.matches(':disabled')
    const hasMovedElsewhere = document.activeElement !== document.body && document.activeElement !== focused
    if (!isGone || hasMovedElsewhere) return
    const container = containers.find((node) => node.checkVisibility() && !node.matches(':disabled'))
    if (!container || container === document.body) return
    if (!container.hasAttribute('tabindex')) makeFocusableUntilBlur(container)
    container.focus({ preventScroll: true })
  }
  useMutationObserver(document.body, recoverFocus, {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled']
  })
}

function makeFocusableUntilBlur(container: HTMLElement): void {
  container.tabIndex = -1
  container.dataset.keepsFocus = ''
  function undo(): void {
    container.removeAttribute('tabindex')
    container.removeAttribute('data-keeps-focus')
  }
  container.addEventListener('blur', undo, { once: true })
}
