import { useEventListener, useMutationObserver } from '@vueuse/core'

/**
 * When the focused control is removed or disabled, the focus would fall to the page's start. It goes to
 * the nearest container that is left instead, from where Tab leads to the control's neighbours.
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
