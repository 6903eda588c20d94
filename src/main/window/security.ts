import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { app, protocol, type Session } from 'electron'
import { paths } from '../paths'

const SCHEME = 'margin'
const developmentServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL

/** The window's page has a scheme of its own, so that it has no rights over `file:` addresses. */
export const pageAddress = new URL(developmentServer ?? `${SCHEME}://app/`).href

const MEDIA_TYPES = new Map([
  ['.html', 'text/html'],
  ['.js', 'text/javascript'],
  ['.css', 'text/css'],
  ['.svg', 'image/svg+xml'],
  ['.png', 'image/png'],
  ['.woff2', 'font/woff2']
])

/** Call before the app is ready. It holds for every page and session, the report's too. */
export function secureApp(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } }
  ])
  app.on('session-created', secureSession)
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.on('will-frame-navigate', (event) => {
      if (!event.isMainFrame || event.url !== pageAddress) event.preventDefault()
    })
  })
}

/** Serves the page and its assets, and nothing else. The page's content security policy is in index.html. */
export function servePage(): void {
  protocol.handle(SCHEME, async (request) => {
    const { host, pathname } = new URL(request.url)
    const file = pathname === '/' ? 'index.html' : /^\/(assets\/[\w-][\w.-]*)$/.exec(pathname)?.[1]
    const body = host === 'app' && file ? await readFile(join(paths.renderer, file)).catch(() => null) : null
    if (!file || !body) return new Response(null, { status: 404 })
    const type = MEDIA_TYPES.get(extname(file)) ?? 'application/octet-stream'
    return new Response(body, { headers: { 'Content-Type': type, 'X-Content-Type-Options': 'nosniff' } })
  })
}

function secureSession(session: Session): void {
  // Copying to the clipboard is the one thing that the page may do.
  const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write'
  session.setPermissionRequestHandler((_contents, permission, answer) => answer(allowed(permission)))
  session.setPermissionCheckHandler((_contents, permission) => allowed(permission))
  session.on('will-download', (event) => event.preventDefault())
  // The spelling checker would download its dictionaries.
  session.setSpellCheckerLanguages([])
  session.setSpellCheckerEnabled(false)
  const local = developmentServer && new URL(developmentServer).host
  session.webRequest.onBeforeRequest({ urls: ['*://*/*', 'ws://*/*', 'wss://*/*'] }, ({ url }, answer) =>
    answer({ cancel: new URL(url).host !== local })
  )
}
