// Made by scripts/generate-types.js. Don't edit it: run that again.
// biome-ignore-all format: generated
// biome-ignore-all lint: generated
export type Method = { tag: 'get' } | { tag: 'head' } | { tag: 'post' } | { tag: 'put' } | { tag: 'delete' }
  | { tag: 'connect' } | { tag: 'options' } | { tag: 'trace' } | { tag: 'patch' } | { tag: 'other', val: string };
export type Scheme = { tag: 'HTTP' } | { tag: 'HTTPS' } | { tag: 'other', val: string };
export interface DnsErrorPayload { rcode?: string, infoCode?: number }
export interface TlsAlertReceivedPayload { alertId?: number, alertMessage?: string }
export interface FieldSizePayload { fieldName?: string, fieldSize?: number }
export type ErrorCode = { tag: 'DNS-timeout' } | { tag: 'DNS-error', val: DnsErrorPayload }
  | { tag: 'destination-not-found' } | { tag: 'destination-unavailable' } | { tag: 'destination-IP-prohibited' }
  | { tag: 'destination-IP-unroutable' } | { tag: 'connection-refused' } | { tag: 'connection-terminated' }
  | { tag: 'connection-timeout' } | { tag: 'connection-read-timeout' } | { tag: 'connection-write-timeout' }
  | { tag: 'connection-limit-reached' } | { tag: 'TLS-protocol-error' } | { tag: 'TLS-certificate-error' }
  | { tag: 'TLS-alert-received', val: TlsAlertReceivedPayload } | { tag: 'HTTP-request-denied' }
  | { tag: 'HTTP-request-length-required' } | { tag: 'HTTP-request-body-size', val: bigint | undefined }
  | { tag: 'HTTP-request-method-invalid' } | { tag: 'HTTP-request-URI-invalid' } | { tag: 'HTTP-request-URI-too-long' }
  | { tag: 'HTTP-request-header-section-size', val: number | undefined }
  | { tag: 'HTTP-request-header-size', val: FieldSizePayload | undefined }
  | { tag: 'HTTP-request-trailer-section-size', val: number | undefined }
  | { tag: 'HTTP-request-trailer-size', val: FieldSizePayload } | { tag: 'HTTP-response-incomplete' }
  | { tag: 'HTTP-response-header-section-size', val: number | undefined }
  | { tag: 'HTTP-response-header-size', val: FieldSizePayload }
  | { tag: 'HTTP-response-body-size', val: bigint | undefined }
  | { tag: 'HTTP-response-trailer-section-size', val: number | undefined }
  | { tag: 'HTTP-response-trailer-size', val: FieldSizePayload }
  | { tag: 'HTTP-response-transfer-coding', val: string | undefined }
  | { tag: 'HTTP-response-content-coding', val: string | undefined } | { tag: 'HTTP-response-timeout' }
  | { tag: 'HTTP-upgrade-failed' } | { tag: 'HTTP-protocol-error' } | { tag: 'loop-detected' }
  | { tag: 'configuration-error' } | { tag: 'internal-error', val: string | undefined };
export type HeaderError = { tag: 'invalid-syntax' } | { tag: 'forbidden' } | { tag: 'immutable' };
export type StreamError = { tag: 'last-operation-failed', val: Error } | { tag: 'closed' };
export interface Error { toDebugString(): string; }
export type Filesize = bigint;
export type DescriptorType = "unknown" | "block-device" | "character-device" | "directory" | "fifo" | "symbolic-link"
  | "regular-file" | "socket";
export type LinkCount = bigint;
export interface DescriptorStat { type: DescriptorType, linkCount: LinkCount, size: Filesize, dataAccessTimestamp?: Datetime, dataModificationTimestamp?: Datetime, statusChangeTimestamp?: Datetime }
export interface Datetime { seconds: bigint, nanoseconds: number }
