import { join } from 'node:path'
import { dialog, shell, type BaseWindow } from 'electron'
import { description, version } from '../../../package.json'
import { paths } from '../paths'
import samples from '../../../resources/samples/credits.json'

export async function showAbout(window: BaseWindow): Promise<void> {
  const sampleCredits = samples.map(({ name, credit }) => `${name}: ${credit}`)
  const detail = [
    description,
    'Free software under the MIT licence. It sends nothing over the network.',
    `Built with Electron ${process.versions.electron}, Vue, Chart.js, Papa Parse, SQLite and the Inter typeface.`,
    ['The samples:', ...sampleCredits].join('\n')
  ].join('\n\n')
  const buttons = ['Close', 'Licences']
  const { response } = await dialog.showMessageBox(window, {
    title: 'About Margin',
    icon: join(paths.resources, 'icon.png'),
    message: `Margin ${version}`,
    detail,
    buttons,
    noLink: true
  })
  if (buttons[response] === 'Licences') await openText(window, paths.licences)
}

/** Opens one of Margin's own text files. If no program can open it, the user is told where it is. */
export async function openText(window: BaseWindow, path: string): Promise<void> {
  const errorMessage = await shell.openPath(path)
  if (errorMessage === '') return
  await dialog.showMessageBox(window, {
    title: 'Margin',
    message: 'No program is set up to open this file.',
    detail: path
  })
}
