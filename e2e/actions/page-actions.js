// Runs in the page. Playwright's own clicks wait for the page to be still, and these must not.
/* global document, MutationObserver, KeyboardEvent, MouseEvent */
const all = (selector) => [...document.querySelectorAll(selector)]
const named = (selector, name) =>
  all(selector).find((element) => (element.ariaLabel ?? element.textContent.trim()) === name)
const nextTask = () => new Promise((resolve) => setTimeout(resolve))

globalThis.user = {
  /** Every toast that has been shown since this was last emptied. */
  toasts: [],

  /** False if there is no such button. */
  press(name, selector = 'button') {
    const button = named(`${selector}:not(:disabled)`, name)
    // A tab acts when the mouse goes down.
    button?.dispatchEvent(new MouseEvent('mousedown', { bubbles: true }))
    button?.click()
    return !!button
  },

  /** Leaves the text in the box, not yet entered, unless `enter`. */
  type(name, text, enter) {
    const box = named('input:not([type=range])', name)
    if (!box) return false
    box.focus()
    box.value = text
    box.dispatchEvent(new Event('input'))
    if (enter) box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }))
    return true
  },

  /** As a click elsewhere does. */
  leaveBox: () => document.activeElement.blur(),

  async choose(menu, item) {
    if (!this.press(menu)) return false
    await nextTask()
    return this.press(item, '[role=menuitem]')
  },

  /** What the Fit tab shows, or null in another tab. */
  fitTab() {
    const cost = named('input:not([type=range])', 'C')
    const picture = document.querySelector('.picture [data-model]')
    return (
      cost && {
        dataset: document.querySelector('nav [aria-current=true]').title,
        cost: Number(cost.value),
        kernel: document.querySelector('[aria-label=Kernel] [aria-checked=true]').textContent.trim(),
        modelId: picture && Number(picture.dataset.model),
        dimmed: !!picture?.closest('.stale')
      }
    )
  }
}

const seen = new WeakSet()
new MutationObserver(() => {
  for (const toast of all('[aria-label=Messages] .toast:not([role=group]) p')) {
    if (!seen.has(toast)) globalThis.user.toasts.push(toast.textContent)
    seen.add(toast)
  }
}).observe(document.body, { childList: true, subtree: true })
