import { useEventListener, useMutationObserver } from '@vueuse/core'

/**
 * When the focused control is removed or disabled, the focus would fall to the page's start. It goes to
 * the nearest container that is left instead, from where Tab leads to the control's neighbours.
 */
export function useKeptFocus(): void {
  let path: HTMLElement[] = []
  useEventListener(
    'focusin',
    (event) => (path = event.composedPath().filter((node) => node instanceof HTMLElement))
  )
  useEventListener('pointerdown', () => document.activeElement !== path[0] && (path = []))

  function recover(): void {
    const [focused, ...containers] = path
    const lost = focused && (!focused.isConnected || focused.matches(':disabled'))
    if (!lost || ![document.body, focused].includes(document.activeElement as HTMLElement)) return
    const container = containers.find((node) => node.checkVisibility() && !node.matches(':disabled'))
    if (!container || container === document.body) return
    if (!container.hasAttribute('tabindex')) {
      container.tabIndex = -1
      container.dataset.keepsFocus = ''
      const release = (): void =>
        ['tabindex', 'data-keeps-focus'].forEach((name) => container.removeAttribute(name))
      container.addEventListener('blur', release, { once: true })
    }
    container.focus({ preventScroll: true })
  }
  useMutationObserver(document.body, recover, {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled']
  })
}
