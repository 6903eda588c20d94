import type { Margin } from '../../e2e/harness/margin'

export interface WideFiles {
  table: string
  /** This file has the same rows under other names, which differ from the table's only in punctuation. */
  renamed: string
}

/**
 * Lists steps through every tab, in the order of the work. The selectors are plain, since a search by role
 * would itself be a long task in the page.
 */
export function wideTour(
  { page, dialogs }: Margin,
  files: WideFiles
): Record<string, () => Promise<unknown>> {
  const press = async (...texts: string[]): Promise<void> => {
    for (const text of texts) await page.locator(`button:text-is("${text}"):visible`).last().click()
  }
  const tab = (name: string): Promise<void> => page.locator(`[role=tab]:text-is("${name}")`).click()
  const open = (path: string, button: string): Promise<void> => dialogs.open(path).then(() => press(button))
  const close = (): Promise<void> => page.keyboard.press('Escape')
  return {
    'Import preview': () => open(files.table, 'Import data…'),
    'Import, and Data': () => press('Import'),
    'Add a formula': async () => {
      await press('Add column…')
      await page.locator('dialog textarea').fill('x1 * x2')
      await press('Add column')
    },
    Explore: () => tab('Explore'),
    Distribution: () => tab('Distribution'),
    'Scatter plot': () => tab('Scatter plot'),
    Correlations: () => tab('Correlations'),
    'Fit tab': () => tab('Fit'),
    'List the targets': () => page.locator('[aria-label^="Target:"]:visible').click(),
    Transforms: async () => {
      await close()
      await page.locator('button:has-text("Prepare")').click()
      await page.locator('[role=menuitem]:has-text("Transform features")').click()
    },
    'Fit and draw': () => close().then(() => page.locator('button.button:text-is("Fit")').click()),
    'Features view': () => press('Features'),
    'Principal plane': () => press('Principal plane'),
    'Support vectors': () => tab('Support vectors'),
    'Explain a row': async () => {
      await page.locator('[aria-label="Support vectors"] [role=rowheader]').first().click()
      await tab('Why')
    },
    Importance: () => tab('Importance'),
    Solver: () => tab('Solver'),
    Save: () => press('Save model'),
    'Untick a feature': () => page.locator('[aria-label=Features] input[type=checkbox]').first().click(),
    Compare: () => press('Save model').then(() => tab('Compare')),
    'Predict a file': () => tab('Predict').then(() => open(files.table, 'Choose a file…')),
    'Other names': () => open(files.renamed, 'Another file…'),
    'Pair them': () => page.locator('button:text-matches("^Use “")').click(),
    'A typed row': () => page.locator('input[value=typed]').click(),
    'Update from a file': () => tab('Data').then(() => open(files.renamed, 'Update from a file…')),
    'Pair and replace': async () => {
      await press('Pair them')
      await page.locator('text=Pairings are remembered').waitFor()
      await page.locator('input[name=mode][value=replace]').check()
      await press('Update')
    }
  }
}
