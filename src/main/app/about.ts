import { join } from 'node:path'
import { dialog, shell, type BaseWindow } from 'electron'
import { description, version } from '../../../package.json'
import { paths } from '../paths'
import samples from '../../../resources/samples/credits.json'

export async function showAbout(window: BaseWindow): Promise<void> {
  const detail = [
    description,
    `Free software under the MIT licence. It sends nothing over the network.`,
    `Built with Electron ${process.versions.electron}, Vue, Chart.js, Papa Parse, SQLite and the Inter typeface.`,
    ['The samples:', ...samples.map(({ name, credit }) => `${name}: ${credit}`)].join('\n')
  ].join('\n\n')
  const { response } = await dialog.showMessageBox(window, {
    title: 'About Margin',
    icon: join(paths.resources, 'icon.png'),
    message: `Margin ${version}`,
    detail,
    buttons: ['Close', 'Licences'],
    noLink: true
  })
  if (response === 1) await openText(window, paths.licences)
}

/** Opens one of Margin's own text files. Where no program will, the user at least learns where it is. */
export async function openText(window: BaseWindow, path: string): Promise<void> {
  if ((await shell.openPath(path)) === '') return
  await dialog.showMessageBox(window, {
    title: 'Margin',
    message: 'No program opens this file.',
    detail: path
  })
}
