import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { app, protocol, type Session } from 'electron'
import { paths } from '../paths'

const SCHEME = 'margin'
const developmentServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL

/** The page's URL. It uses a custom scheme, so that the page cannot access `file:` URLs. */
export const pageAddress = new URL(developmentServer ?? `${SCHEME}://app/`).href

const MEDIA_TYPES = new Map([
  ['.html', 'text/html'],
  ['.js', 'text/javascript'],
  ['.css', 'text/css'],
  ['.svg', 'image/svg+xml'],
  ['.png', 'image/png'],
  ['.woff2', 'font/woff2']
])

/**
 * Denies new windows, navigation and the network to every page and session, including the session that prints
 * reports. Call it before the app is ready.
 */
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
    const file = requestedFile(new URL(request.url))
    const body = file ? await readFile(join(paths.renderer, file)).catch(() => null) : null
    if (!file || !body) return new Response(null, { status: 404 })
    const type = MEDIA_TYPES.get(extname(file)) ?? 'application/octet-stream'
    return new Response(body, { headers: { 'Content-Type': type, 'X-Content-Type-Options': 'nosniff' } })
  })
}

/** Only the page itself, and files directly in assets/, can be requested. */
function requestedFile({ host, pathname }: URL): string | undefined {
  if (host !== 'app') return undefined
  if (pathname === '/') return 'index.html'
  return /^\/(assets\/[\w-][\w.-]*)$/.exec(pathname)?.[1]
}

function secureSession(session: Session): void {
  // Copying to the clipboard is the one thing that the page may do.
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write'
  session.setPermissionRequestHandler((_contents, permission, answer) => answer(isAllowed(permission)))
  session.setPermissionCheckHandler((_contents, permission) => isAllowed(permission))
  session.on('will-download', (event) => event.preventDefault())
  // The spelling checker would download its dictionaries.
  session.setSpellCheckerLanguages([])
  session.setSpellCheckerEnabled(false)
  // Every network request is cancelled, except those to the development server.
  const developmentHost = developmentServer && new URL(developmentServer).host
  session.webRequest.onBeforeRequest({ urls: ['*://*/*', 'ws://*/*', 'wss://*/*'] }, ({ url }, answer) =>
    answer({ cancel: new URL(url).host !== developmentHost })
  )
}
