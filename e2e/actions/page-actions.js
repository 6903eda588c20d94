// Runs in the page. Playwright's own clicks wait for the page to be still, and these must not.
/* global document, MutationObserver, KeyboardEvent, MouseEvent */
const all = (selector) => [...document.querySelectorAll(selector)]
const nameOf = (element) =>
  (element.ariaLabel ?? element.labels?.[0]?.textContent ?? element.textContent).trim()
const named = (selector, name) => all(selector).find((element) => nameOf(element) === name)
const pause = (milliseconds = 0) => new Promise((resolve) => setTimeout(resolve, milliseconds))
const ENABLED = ':not(:disabled, [inert] *)'
const BOX = 'input:not([type=range])'

/** What `find` gives as soon as it gives anything, or null if the user's patience runs out first. */
async function soon(find, patience = 600) {
  const end = performance.now() + patience
  while (!find() && performance.now() < end) await pause(15)
  return find() ?? null
}

/** False if there is nothing to click. */
function click(element) {
  // A tab acts when the mouse goes down.
  element?.dispatchEvent(new MouseEvent('mousedown', { bubbles: true }))
  element?.click()
  return !!element
}

function fill(box, text) {
  box.focus()
  box.value = text
  box.dispatchEvent(new Event('input'))
}

/** Opens a menu, and gives its item. A menu that lacks the item is closed again. */
async function menuItem(menu, isWanted) {
  if (!click(menu)) return null
  await pause()
  const item = all('[role=menuitem]:not([aria-disabled=true])').find((element) => isWanted(nameOf(element)))
  if (!item) click(menu)
  return item ?? null
}

/** Presses a dialog's main button once it is on. False if the dialog goes first, as it does with its dataset. */
async function submitDialog() {
  const ready = () => document.querySelector(`dialog[open] button.primary${ENABLED}`)
  await soon(() => ready() ?? !document.querySelector('dialog[open]'), 60_000)
  const isPressed = click(ready())
  await soon(() => !document.querySelector('dialog[open]'), 60_000)
  return isPressed
}

globalThis.user = {
  /** Every toast that has been shown since this was last emptied. */
  toasts: [],

  dataset: () => document.querySelector('nav [aria-current=true]')?.title ?? null,

  /** As a click elsewhere does. It enters a number that was being typed. */
  async leaveBox() {
    document.activeElement.blur()
    await Promise.resolve()
  },

  async pressIn(regions, name) {
    await this.leaveBox()
    return click(named(`:is(${regions}) button${ENABLED}`, name))
  },

  async pressSoon(name) {
    await this.leaveBox()
    return click(await soon(() => named(`button${ENABLED}`, name)))
  },

  /** Work can be cancelled only once it has shown its progress. */
  async cancelIn(region, patience) {
    await this.leaveBox()
    return click(await soon(() => named(`${region} button${ENABLED}`, 'Cancel'), patience))
  },

  async showTab(name) {
    await this.leaveBox()
    const isThere = click(await soon(() => named('[role=tab]', name), 200))
    await pause()
    return isThere
  },

  async chooseDataset(name) {
    await this.leaveBox()
    const isThere = click(document.querySelector(`nav [title=${name}]`))
    await soon(() => !isThere || this.dataset() === name)
    return isThere
  },

  /** Leaves the text in the box, not yet entered, unless `enter`. Gives the dataset that it was typed for, or false. */
  type(name, text, enter) {
    const box = named(BOX, name)
    if (!box) return false
    fill(box, text)
    if (enter) box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }))
    return this.dataset()
  },

  /** Chooses the option that lies so far, from 0 to 1, down the list. */
  async select(name, share) {
    const list = await soon(() => named('select', name))
    if (!list) return false
    list.selectedIndex = Math.floor(share * list.length)
    list.dispatchEvent(new Event('change'))
    return true
  },

  async choose(menu, item) {
    await this.leaveBox()
    return click(await menuItem(named(`button${ENABLED}`, menu), (name) => name === item))
  },

  /** Returns the figures that were on show as the item was chosen, or null if it could not be. */
  async chooseAndLook(menu, item) {
    const button = await soon(() =>
      all(`button${ENABLED}`).find((element) => nameOf(element).startsWith(menu))
    )
    const found = await menuItem(button, (name) => name === item)
    const shown = globalThis.figures()
    return click(found) ? shown : null
  },

  /** Returns the settings that were to be saved, or null if the button was off. */
  async save() {
    await this.leaveBox()
    const shown = this.fitTab()
    const button = named('button', 'Save model')
    const isOn = button?.ariaDisabled !== 'true'
    return shown && click(button) && isOn ? shown : null
  },

  /** Opens the saved model that lies so far, from 0 to 1, down the table. */
  async open(share) {
    const lines = () => all('[aria-label="Saved models"] tbody tr:has(input)')
    if (!(await soon(() => lines()[0]))) return null
    const line = lines()[Math.floor(share * lines().length)]
    const opened = { dataset: this.dataset(), modelId: Number(line.querySelector('input').value) }
    click(line.querySelector('[aria-label^="Open "]'))
    return opened
  },

  async addRows() {
    const dataset = this.dataset()
    const choice = () => named('dialog[open] input', 'Add its rows')
    await soon(() => choice() ?? this.dataset() !== dataset, 60_000)
    return click(choice()) && submitDialog()
  },

  /** Makes a number a category, and a category a number. */
  async retype(column) {
    const menu = await soon(() => document.querySelector(`[aria-label^="Type of ${column}:"]`))
    const wanted = menu?.ariaLabel.endsWith('number') ? 'Read as a category' : 'Read as a number'
    return click(await menuItem(menu, (name) => name === wanted))
  },

  /** Adds the column, or changes its formula. */
  async writeFormula(column, text) {
    if (!(await soon(() => document.querySelector('[aria-label^="Type of "]')))) return false
    const menu = document.querySelector(`[aria-label^="Formula for ${column}:"]`)
    click(menu ? await menuItem(menu, (name) => name.startsWith('Edit')) : named('button', 'Add column…'))
    const formula = await soon(() => document.querySelector('dialog[open] textarea'))
    if (!formula) return false
    fill(named('dialog[open] input', 'Name'), column)
    fill(formula, text)
    await pause(50)
    const isEntered = click(document.querySelector(`dialog[open] button.primary${ENABLED}`))
    // The dialog stays if it refuses the name, as it does while the same column is still being added.
    if (await soon(() => !document.querySelector('dialog[open]'), 2000)) return isEntered
    click(named('dialog[open] button', 'Cancel'))
    return false
  },

  async chooseOrigin(origin) {
    const isThere = click(
      await soon(() => document.querySelector(`.origins input[value=${origin}]${ENABLED}`))
    )
    await pause()
    return isThere
  },

  waitForPredictions: async () => !!(await soon(() => document.querySelector('.predict [role=grid]'))),

  hasRowsToScore: () => !!document.querySelector('.predict') && !named('.predict button', 'Choose a file…'),

  /** What the Fit tab shows, or null in another tab. */
  fitTab() {
    const cost = named(BOX, 'C')
    const picture = document.querySelector('.picture [data-model]')
    return (
      cost && {
        dataset: this.dataset(),
        cost: Number(cost.value),
        kernel: document.querySelector('[aria-label=Kernel] [aria-checked=true]').textContent.trim(),
        modelId: picture && Number(picture.dataset.model),
        dimmed: !!picture?.closest('.stale'),
        noted: /ha(s|ve) changed since/.test(document.querySelector('.results').textContent)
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
