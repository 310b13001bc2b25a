/** What bubblewrap says when AppArmor gives it a user namespace with no rights in it, as Ubuntu 24.04 does by default. */
const APPARMOR_SYMPTOM = /Failed RTM_NEW(ADDR|LINK)|setting up uid map: Permission denied/;

const PROFILE = "bwrap-userns-restrict";

/** Gives the fix if AppArmor seems to be the reason for which the sandbox was refused. */
export function describeAppArmorFix(refusal: string): string | undefined {
  if (!APPARMOR_SYMPTOM.test(refusal)) return undefined;
  return `On Ubuntu 24.04 and later, AppArmor stops bubblewrap until its profile is loaded:
  sudo apt-get install apparmor-profiles
  sudo install -m 644 /usr/share/apparmor/extra-profiles/${PROFILE} /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/${PROFILE}`;
}
