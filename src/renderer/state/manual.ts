import { reactive } from 'vue'

/** The manual's first page. An address is a page's path under docs/ without its extension, and maybe a #heading. */
export const GUIDE = 'guide/README'
export const GLOSSARY = 'guide/glossary'

/** The manual keeps its page while it is closed, so that a reader can try a step and come back. */
export const manual = reactive({ isOpen: false, address: GUIDE, query: '' })

export function openManual(address = manual.address): void {
  manual.address = address
  manual.query = ''
  manual.isOpen = true
}
