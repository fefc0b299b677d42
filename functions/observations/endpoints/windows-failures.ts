// Go passes on Windows' socket errors in the user's language and without their number, after the name of the call.

type Phrases = readonly (readonly [failure: string, phrase: RegExp])[];

/** WSAETIMEDOUT. */
const TIMED_OUT =
  /did not properly respond|не получен нужный отклик|nicht richtig reagiert|pas répondu convenablement|no respondió adecuadamente|não respondeu|risposta non corretta|nie odpowiedziała|yanıt vermedi|没有正确答复|沒有正確回應|正しく応答しなかった|응답이 없어/i;

/** WSAECONNABORTED: the probe's own host gave the connection up. */
const ABORTED =
  /aborted by the software|на вашем хост-компьютере|softwaregesteuert|abandonnée par un logiciel|anulad[ao].*software|interrotta dal software|przerwane przez oprogramowanie|yazılım tarafından|软件中止|軟體所中止|ソウ?フ?トウェアによって中止|소프트웨어/i;

/** WSAECONNRESET. */
const RESET =
  /принудительно разорвал|vom remotehost geschlossen|fermée par l.hôte distant|forzado la interrupción|forçado o cancelamento|interrotta forzatamente|gwałtownie zamknięte|zorla kapatıldı|强迫关闭|強制關閉|強制的に切断|강제로 끊겼/i;

const ON_CONNECT: Phrases = [
  ['generic_timeout_error', TIMED_OUT],
  [
    'connection_refused',
    /actively refused|отверг запрос|verweigerte|expressément refusée|denegó expresamente|recusou|rifiuto persistente|aktywnie go odmawia|reddettiğinden|积极拒绝|拒絕連線|拒否された|거부했으므로/i,
  ],
  [
    'network_unreachable',
    /unreachable network|отключенной сети|nicht verfügbaren netzwerk|réseau impossible à atteindre|red no accesible|rede inacessível|rete non raggiungibile|nieosiągalnej sieci|ulaşılamayan bir ağ|无法连接的网络|無法連線的網路|到達できないネットワーク|연결할 수 없는 네트워크/i,
  ],
  [
    'permission_denied',
    /forbidden by its access permissions|запрещенным правами доступа|zugriffsrechte|autorisations d.accès|permisos de acceso|permissões de acesso|访问权限/i,
  ],
];

const ON_TRANSFER: Phrases = [
  ['timed_out', TIMED_OUT],
  ['connection_aborted', ABORTED],
  // An open connection fails in only these three ways, so a reset needs no phrase and is known in every language.
  ['connection_reset', /\S/],
];

const CALLS: readonly (readonly [call: RegExp, phrases: Phrases])[] = [
  [/\bconnectex: /, ON_CONNECT],
  // On UDP the same error stands for an ICMP message.
  [/^(?!.*\budp[46]? ).*\bwsa(?:recv|send): /s, ON_TRANSFER],
  // Some libraries drop the name of the call.
  [/^(?!.*\budp[46]? )/s, [['connection_reset', RESET]]],
];

/** The standard failure name for a Windows error message, if the message can be recognised. */
export function windowsFailureOf(message: string): string | undefined {
  const [, phrases = []] = CALLS.find(([call]) => call.test(message)) ?? [];
  return phrases.find(([, phrase]) => phrase.test(message))?.[0];
}
