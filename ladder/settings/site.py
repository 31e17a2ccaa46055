"""Pages and accounts."""

from ladder.settings import variables
from ladder.settings.rules import FILE_UPLOAD_MAX_MEMORY_SIZE

# None leaves the choice to the database. Read both through `ladder.accounts.access`.
SIGNUP = (
    variables.choice("ESCALERA_SIGNUP", "open", "invite", "closed")
    if variables.text("ESCALERA_SIGNUP")
    else None
)
PRIVATE = variables.switch("ESCALERA_PRIVATE") if variables.text("ESCALERA_PRIVATE") else None

MIDDLEWARE = [
    "ladder.ops.middleware.probes_by_any_name",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "ladder.core.middleware.RefusalMiddleware",
    "ladder.faults.middleware.GameFaultMiddleware",
    "ladder.core.middleware.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "ladder.core.middleware.readers_zone",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "ladder.core.middleware.members_leave_no_pages",
    "ladder.accounts.middleware.back_to_the_button",
    "ladder.accounts.middleware.private_mode",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "ladder.site.context.frame",
            ]
        },
    }
]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}
CSRF_FAILURE_VIEW = "ladder.core.error_pages.stale_form"
# A cookie would outlive the sign-out, and give one member's news to the next.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

# A draft in the editor may be as large as a file.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE

AUTHENTICATION_BACKENDS = ["ladder.accounts.backend.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

ACCOUNT_ADAPTER = "ladder.accounts.adapter.Adapter"
ACCOUNT_FORMS = {
    "login": "ladder.accounts.forms.SignInForm",
    "signup": "ladder.accounts.forms.SignUpForm",
    "change_password": "ladder.accounts.forms.ChangePasswordForm",
    "set_password": "ladder.accounts.forms.SetPasswordForm",
    "reset_password": "ladder.accounts.forms.AskForResetForm",
    "reset_password_from_key": "ladder.accounts.forms.ResetPasswordForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
ACCOUNT_SIGNUP_REDIRECT_URL = "editor:start"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_UNIQUE_EMAIL = False
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_RATE_LIMITS = False  # accounts/attempts.py has ours
