// The key that a login's tokens are bound to (DPoP, RFC 9449). It is stored with them, since they are useless without it.
import type { webcrypto } from "node:crypto";
import { type DpopKeyPair, DpopSession, generateDpopKeyPair } from "@modelcontextprotocol/client";

/** What Web Crypto calls each algorithm that we sign with, the most preferred first. */
const ALGORITHMS = {
  ES256: { name: "ECDSA", namedCurve: "P-256" },
  ES384: { name: "ECDSA", namedCurve: "P-384" },
  ES512: { name: "ECDSA", namedCurve: "P-521" },
  EdDSA: { name: "Ed25519" },
  PS256: { name: "RSA-PSS", hash: "SHA-256" },
  RS256: { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" },
};

export type DpopAlgorithm = keyof typeof ALGORITHMS;
export const DPOP_ALGORITHMS = Object.keys(ALGORITHMS) as DpopAlgorithm[];

/** A key as JSON. `privateJwk` is secret. */
export interface DpopKey extends Pick<DpopKeyPair, "publicJwk" | "thumbprint"> {
  alg: DpopAlgorithm;
  privateJwk: webcrypto.JsonWebKey;
}

export async function createDpopKey(alg: DpopAlgorithm): Promise<DpopKey> {
  const { privateKey, publicJwk, thumbprint } = await generateDpopKeyPair({ alg, extractable: true });
  return { alg, publicJwk, thumbprint, privateJwk: await crypto.subtle.exportKey("jwk", privateKey) };
}

/** Creates a DPoP session from a stored key. Undefined if the key is damaged, so that a new login can replace it. */
export async function openDpopKey({
  alg,
  privateJwk,
  publicJwk,
  thumbprint,
}: DpopKey): Promise<DpopSession | undefined> {
  try {
    const privateKey = await crypto.subtle.importKey("jwk", privateJwk, ALGORITHMS[alg], false, ["sign"]);
    const publicKey = await crypto.subtle.importKey("jwk", publicJwk, ALGORITHMS[alg], true, ["verify"]);
    return await DpopSession.create({ keyPair: { alg, privateKey, publicKey, publicJwk, thumbprint } });
  } catch {
    return undefined;
  }
}
